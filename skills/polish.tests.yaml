- name: sample in English
  input_file: samples/en.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["Maya", "June 12", "Daniel", "Thursday", "Priya", "next Friday", "- ", "prices"] }

- name: sample in Chinese
  input_file: samples/zh.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["张三", "6月12日", "李四", "周四", "王五", "下周五", "- ", "新价格"] }

- name: fixes the errors and keeps the markup
  input: |-
    We has **two** ways to recieve updates: run `make test` or read [the guide](https://example.com/guide).
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["**two**", "`make test`", "[the guide](https://example.com/guide)", "receive"] }
    - { type: not-contains-any, value: ["recieve", "We has"] }

- name: edits a question and does not answer it
  input: |-
    请问法国的首都在那里？
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["首都", "哪"] }
    - { type: not-contains-any, value: ["巴黎", "那里"] }
