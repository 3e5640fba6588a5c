- name: sample in English
  input_file: samples/en.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: regex, value: "(?i)#payment module#" }
    - { type: not-contains-any, value: ["#Maya#", "#June"] }

- name: sample in Chinese
  input_file: samples/zh.txt
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["#支付模块#"] }
    - { type: not-contains-any, value: ["#张三#", "#6月"] }

- name: keeps terms in their own language
  input: |-
    Kubernetes 集群升级后出现内存泄漏，怀疑和 Istio 有关。
  now: 2024-06-10T09:00:00+08:00
  assert:
    - { type: contains-all, value: ["#Kubernetes#"] }
    - { type: regex, value: "#[^#]*内存[^#]*#" }
