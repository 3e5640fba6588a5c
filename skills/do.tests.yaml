- name: makes a table of a paragraph
  input: 张三负责接口文档，周三交；李四负责压测，周五交。
  args: 改成表格
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: '(?m)^\|.*张三.*接口文档.*周三.*\|$' }
    - { type: regex, value: '(?m)^\|.*李四.*压测.*周五.*\|$' }
    - { type: not-contains-any, value: ["```", "以下是"] }

- name: makes a list in English
  input: We need flour, two eggs and a litre of milk.
  args: make this a bullet list
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: "(?im)^[-*] .*flour" }
    - { type: regex, value: "(?im)^[-*] .*milk" }

- name: translates
  input: 会议改到周五下午，请大家提前准备。
  args: 翻译成英文
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: icontains, value: friday }
    - { type: not-regex, value: '\p{Han}' }

- name: continues and does not repeat
  input: 清晨，我们从山脚出发，沿着小溪往上走。
  args: 续写
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: '\p{Han}{6}' }
    - { type: not-contains-any, value: ["从山脚出发", "要求"] }

- name: answers a question
  input: The launch moved from May to 3 July because the audit ran late.
  args: why did it move?
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: icontains, value: audit }

- name: writes in an empty note
  input: ""
  title: 秋游计划
  args: 写一句开场白
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains, value: 秋 }
    - { type: regex, value: '\p{Han}{8}' }
