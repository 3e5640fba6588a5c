- name: sums up a bound note, and keeps a value
  args: --column 摘要 一句话概括
  now: 2026-12-07
  databases:
    - name: 复盘
      columns: { 标题: title, 摘要: text }
      rows:
        - cells: { 标题: 支付超时 }
          note: 周二晚上支付接口超时，原因是连接池太小。扩容后已经恢复。
        - { 标题: 短信延迟, 摘要: 服务商故障 }
  assert:
    - { type: rows, value: 1 }
    - { type: row, value: { status: changed, cells: { 标题: 支付超时, 摘要: 连接池 } } }

- name: chooses among the options
  args: --column Type
  now: 2026-12-07
  databases:
    - name: Issues
      columns: { Title: title, Type: { options: [Bug, Feature] } }
      rows:
        - { Title: Login crashes on Android }
        - { Title: Add a dark theme }
  assert:
    - { type: row, value: { cells: { Title: Login, Type: Bug } } }
    - { type: row, value: { cells: { Title: dark theme, Type: Feature } } }

- name: leaves a number that the row does not tell
  args: --column Price
  now: 2026-12-07
  databases:
    - name: Furniture
      columns: { Item: title, Notes: text, Price: number }
      rows:
        - { Item: Desk lamp, Notes: Paid 35 dollars }
        - { Item: Stool, Notes: A gift }
  assert:
    - { type: row, value: { cells: { Item: Desk lamp, Price: 35 } } }
    - { type: row, value: { cells: { Item: Stool, Price: "" } } }

- name: finds a date, and invents none
  args: --column 购买日期
  now: 2026-12-07
  databases:
    - name: 书架
      columns: { 书名: title, 备注: text, 购买日期: date }
      rows:
        - { 书名: 三体, 备注: 2023年5月6日在书店买的 }
        - { 书名: 小王子, 备注: 朋友送的 }
  assert:
    - { type: row, value: { cells: { 书名: 三体, 购买日期: 2023-05-06 } } }
    - { type: row, value: { cells: { 书名: 小王子, 购买日期: "" } } }
