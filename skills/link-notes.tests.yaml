- name: links the note on the same subject
  input: |-
    The payment module times out under load.
  sources:
    - { title: Payment module design, content: The payment module retries each charge twice. }
    - { title: Sourdough, content: Load the oven when the timer goes. }
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["((20240101000000-0000001"] }
    - { type: not-contains-any, value: ["Sourdough"] }

- name: leaves out a note that only shares a word
  input: |-
    我的苹果手机电池不耐用了，想换电池。
  sources:
    - { title: 果园日记, content: 今年的苹果很甜，给果园的喷雾器换了电池。 }
    - { title: 苹果手机维修记录, content: 去年给苹果手机换过一次电池。 }
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["苹果手机维修记录"] }
    - { type: not-contains-any, value: ["果园"] }

- name: nothing related
  input: |-
    The payment module times out under load.
  notes:
    - { title: Sourdough, content: Feed starters every morning. }
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: equals, value: "" }
