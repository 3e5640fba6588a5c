- name: sample in English
  input_file: samples/en.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: "(?i)### (Under way|Next week)[^#]*unit tests" }
    - { type: not-regex, value: "(?i)### Done[^#]*unit tests" }

- name: sample in Chinese
  input_file: samples/zh.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: "### (进行中|下周计划)[^#]*单元测试" }
    - { type: not-regex, value: "### 已完成[^#]*单元测试" }

- name: sorts a log
  input: |-
    Mon: began the CSV export.
    Tue: shipped the CSV export.
    Thu: can't test the maps, still no API key.
    Next week: write the onboarding guide.
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: "(?i)### Done[^#]*export" }
    - { type: regex, value: "(?i)### Blocked[^#]*(API key|maps)" }
    - { type: regex, value: "(?i)### Next week[^#]*onboarding" }

- name: reads the edited notes, and answers in their language
  args: --from-notes
  tools:
    queryNotes:
      - { hpath: /日记/周四, text: 下周做压测。 }
      - { hpath: /日记/周二, text: 搜索功能已经上线。 }
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: "### 已完成[^#]*搜索" }
    - { type: regex, value: "### 下周计划[^#]*压测" }
