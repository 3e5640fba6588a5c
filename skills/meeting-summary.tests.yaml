- name: sample in English
  input_file: samples/en.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["**2024-06-10 meeting summary**", "payment module", "June 20", "Maya"] }
    - { type: not-regex, value: "(?m)^(- |#)" }

- name: sample in Chinese
  input_file: samples/zh.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["**2024-06-10 会议摘要**", "支付模块", "6月20日", "张三"] }
    - { type: not-regex, value: "(?m)^(- |#)" }

- name: counts from the remembered date, and keeps the final decision
  input: |-
    Jon proposed Berlin for the retreat, but it was too expensive. We chose Lisbon. Mia will book the hotel.
  args: --date {{ lastMeetingDate | date_add(days=1) }}
  attrs: { custom-last-meeting-date: 2024-05-31 }
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["**2024-06-01 meeting summary** · previous meeting 2024-05-31", "Lisbon"] }
