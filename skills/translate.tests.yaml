- name: sample in English
  input_file: samples/en.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["支付", "Maya", "风险"] }
    - { type: regex, value: "6 ?月 ?20" }
    - { type: not-contains-any, value: ["finish the"] }

- name: sample in Chinese
  input_file: samples/zh.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: "(?i)payment module" }
    - { type: regex, value: "(?i)unit test" }
    - { type: regex, value: "(?i)risk" }
    - { type: not-regex, value: '\p{Han}' }

- name: keeps code, and translates a question without answering it
  input: |-
    Why is `npm install` so slow?
  args: --to French
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["`npm install`", "?"] }
    - { type: regex, value: "(?i)pourquoi" }
