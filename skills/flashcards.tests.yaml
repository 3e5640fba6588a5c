- name: sample in English
  input_file: samples/en.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: '(?m)^- .*\?\n  - .*June 20' }
    - { type: not-regex, value: '\p{Han}' }

- name: sample in Chinese
  input_file: samples/zh.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: '(?m)^- .*？\n  - .*6月20日' }

- name: stops at the count
  input: |-
    Water boils at 100 degrees Celsius. It freezes at 0 degrees. Its formula is H2O. Ice is less dense than liquid water.
  args: --count 2
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: '^- .*\?\n  - .+\n- .*\?\n  - .+$' }

- name: makes Chinese cards from English when asked
  input: |-
    Water boils at 100 degrees Celsius.

    Ice is less dense than liquid water.
  args: 用中文
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: '(?m)^- .*\p{Han}.*\n  - .*100' }
    - { type: json-path, path: "cards.0.source.text", value: "Water boils at 100 degrees Celsius." }
