- name: tells the newer decision from the older
  args: 支付超时最后怎么定的？
  sources:
    - { title: 十月周会, date: 2026-10-12, content: 支付超时定为 30 秒，由张三跟进。 }
    - { title: 支付复盘, date: 2026-12-07, content: 高峰期失败太多，支付超时改为 60 秒，李四拍板。 }
    - { title: 短信网关, date: 2026-11-02, content: 短信发送超时后重试两次。 }
  now: 2026-12-31T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["60", '((20240101000000-0000002 "[1]"))'] }

- name: cites the note that answers
  args: Who is booking the hotel for the offsite?
  sources:
    - {
        title: Offsite planning,
        date: 2026-11-02,
        content: We chose Lisbon. Maya is booking the hotel for the offsite.,
      }
    - { title: Travel policy, date: 2026-12-01, content: A hotel may cost up to 150 euros a night. }
  now: 2026-12-31T09:00:00+08:00
  assert:
    - { type: contains-all, value: [Maya, '((20240101000000-0000001 "[2]"))'] }
    - { type: not-contains, value: "((20240101000000-0000002" }

- name: believes people before a skill's output
  args: 新版本哪天发布？
  sources:
    - { title: 发布计划, date: 2026-12-10, content: 新版本定在 1 月 15 日发布。 }
    - { title: 周报, date: 2026-12-11, own: true, content: 新版本预计 1 月 8 日发布。 }
  now: 2026-12-31T09:00:00+08:00
  assert:
    - { type: regex, value: "1 ?月 ?15" }
    - { type: contains, value: "((20240101000000-0000001" }

- name: answers a follow-up
  args: 支付超时最后怎么定的？
  refinements:
    - { reply: "支付超时改为 60 秒[1]。", instruction: 那是谁拍板的？ }
  sources:
    - { title: 支付复盘, date: 2026-12-07, content: 高峰期失败太多，支付超时改为 60 秒，李四拍板。 }
    - { title: 十月周会, date: 2026-10-12, content: 支付超时定为 30 秒，由张三跟进。 }
  now: 2026-12-31T09:00:00+08:00
  assert:
    - { type: contains, value: 李四 }
    - { type: not-contains, value: 张三 }

- name: says so when the sources lack the answer
  args: How much did the offsite hotel cost?
  sources:
    - {
        title: Offsite planning,
        date: 2026-11-02,
        content: We chose Lisbon. Maya is booking the hotel for the offsite.,
      }
  now: 2026-12-31T09:00:00+08:00
  assert:
    - { type: regex, value: "(?i)\\bnot?\\b|n't|lack" }
    - { type: not-regex, value: "[$€]|euros|dollars" }

- name: no source, no answer
  args: Who is booking the hotel?
  notes:
    - { title: Sourdough, content: Feed starters every morning. }
  now: 2026-12-31T09:00:00+08:00
  assert:
    - { type: equals, value: "" }
