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

- name: a later meeting moves a deadline and finishes a task
  input: |-
    周会 2024-06-10
    续签短信合同推迟到6月28日。
    订单接口的评审已经完成。
  args: --to 团队任务
  now: 2024-06-10T09:00:00+08:00
  databases:
    - name: 团队任务
      columns: { 任务: title, 负责人: text, 截止日期: date, 状态: { type: select, options: [待办, 已完成] } }
      rows:
        - { 任务: 续签短信合同, 负责人: 王五, 截止日期: 2024-06-21, 状态: 待办 }
        - { 任务: 评审订单接口, 负责人: 李四, 截止日期: 2024-06-13, 状态: 待办 }
  assert:
    - { type: rows, value: { new: 0, changed: 2 } }
    - { type: row, value: { cells: { 任务: 续签短信合同, 截止日期: 2024-06-28 } } }
    - { type: row, value: { cells: { 任务: 评审订单接口, 状态: 已完成 } } }
