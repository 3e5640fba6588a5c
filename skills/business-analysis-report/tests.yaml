- name: charts the figures that it is given
  input: |-
    | Month | Orders |
    | --- | --- |
    | April | 120 |
    | May | 150 |
    | June | 90 |
  args: the trend in orders
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: trajectory:tool-used, value: businessReportGenerator }
    - { type: contains-all, value: ["```echarts", "[120,150,90]"] }

- name: loads data-query, and reports what the query found
  args: 各月新建笔记数量的趋势
  tools: { queryNotes: [{ month: "202404", notes: 31 }, { month: "202405", notes: 47 }] }
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: trajectory:tool-used, value: [getSkill, queryNotes, businessReportGenerator] }
    - { type: contains-all, value: ["```echarts", "[31,47]"] }
    - { type: regex, value: '^## .*\p{Han}' }
