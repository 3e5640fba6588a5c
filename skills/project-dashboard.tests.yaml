- name: sample in English
  input_file: samples/en.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["## Project dashboard · 2024-06-10"] }
    - { type: regex, value: "(?s)### Todos.*Maya · 2024-06-12.*### Risks.*new prices" }
    - { type: not-contains-any, value: ["### Related notes"] }

- name: links related notes, and says that there are no risks
  input: |-
    会员系统进展顺利，积分功能已经上线。韩梅周五前完成登录页。
  sources:
    - { title: 会员系统设计, content: 会员系统包括积分功能和登录页。 }
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: '### 待办\s+- .*登录页.* · 韩梅 · 2024-06-14' }
    - { type: regex, value: '### 风险\s+无' }
    - { type: regex, value: '### 相关笔记\s+- .*会员系统设计' }
