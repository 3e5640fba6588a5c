- name: sample in English
  input_file: samples/en.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["| Level |", "has not confirmed its new prices"] }
    - { type: json-path, path: "risks.#", value: 1 }

- name: sample in Chinese
  input_file: samples/zh.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["| 等级 |", "还没有确认新价格"] }
    - { type: json-path, path: "risks.#", value: 1 }

- name: finds risks that are not called risks, and ranks them
  input: |-
    The new logo is ready. The only backup failed last night, so we could lose all customer data. The printer is sometimes slow.
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: 'high \| The only backup failed' }
    - { type: not-contains-any, value: ["logo"] }

- name: good news is no risk
  input: |-
    本月销售额增长了一成，客户都很满意。
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: equals, value: "" }
