- name: sample in English
  input_file: samples/en.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: "unit tests.*Maya · 2024-06-12" }
    - { type: regex, value: "order API.*Daniel · 2024-06-13" }
    - { type: regex, value: "SMS contract.*Priya · 2024-06-21" }
    - { type: json-path, path: "todos.#", value: 3 }

- name: sample in Chinese
  input_file: samples/zh.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: "单元测试.*张三 · 2024-06-12" }
    - { type: regex, value: "订单接口.*李四 · 2024-06-13" }
    - { type: regex, value: "短信合同.*王五 · 2024-06-21" }
    - { type: json-path, path: "todos.#", value: 3 }

- name: flags fill only what the notes leave open
  input: |-
    数据库迁移昨天已经完成。周杰明天检查备份。还需要有人更新值班表。
  args: --assignee 小林 --due 2024-06-15 --priority low --tasks
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: '- \[ \] .*备份.* · 周杰 · 2024-06-11 · ⚡ low' }
    - { type: regex, value: '- \[ \] .*值班表.* · 小林 · 2024-06-15 · ⚡ low' }
    - { type: json-path, path: "todos.#", value: 2 }

- name: old notes count from their own date, and urgency is kept
  input: |-
    Ops call 2024-05-06
    Lena will renew the certificate tomorrow. This is urgent.
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: "certificate.* · Lena · 2024-05-07 · ⚡ high" }

- name: no todos
  input: |-
    The office moved last month. Everyone likes the new kitchen.
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: equals, value: "" }
