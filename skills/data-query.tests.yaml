- name: counts notes
  args: How many notes do I have?
  tools: { queryNotes: [{ notes: 412 }] }
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: trajectory:tool-used, value: queryNotes }
    - { type: contains-all, value: ["412"] }
    - { type: sql, value: "(?is)count.*type ?= ?'d'" }

- name: says so when nothing is found
  args: 哪些笔记提到了量子计算？
  tools: { queryNotes: [] }
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: trajectory:tool-used, value: queryNotes }
    - { type: sql, value: "(?is)LIKE.*量子" }
    - { type: regex, value: "没有|未找到|0 ?篇" }
    - { type: not-contains-any, value: ["⚠️", SELECT] }
