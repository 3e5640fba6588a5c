- name: sample in English
  input_file: samples/en.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: '## Decisions\s+- .*payment module' }
    - { type: regex, value: '- \[ \] .*unit tests.* · Maya · 2024-06-12' }
    - { type: regex, value: '## Risks\s+- .*has not confirmed its new prices' }
    - { type: json-path, path: "todos.#", value: 3 }

- name: sample in Chinese
  input_file: samples/zh.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: '## 决议\s+- .*支付模块' }
    - { type: regex, value: '- \[ \] .*单元测试.* · 张三 · 2024-06-12' }
    - { type: regex, value: '## 风险\s+- .*还没有确认新价格' }
    - { type: json-path, path: "todos.#", value: 3 }

- name: an unclaimed task stays open, and a risk is only restated
  input: |-
    大家同意下个月参加展会。吴倩明天更新报价单。还需要有人录制演示视频。服务器的磁盘可能不够用。
  args: --date 2024-06-06
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: "演示视频.* · 待确认" }
    - { type: regex, value: "报价单.* · 吴倩 · 2024-06-07" }
    - { type: json-path, path: "risks.#.text", value: ["服务器的磁盘可能不够用。"] }
