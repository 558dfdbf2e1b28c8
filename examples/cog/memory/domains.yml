domains:
  - id: home
    path: home
    type: personal
    label: "House and garden"
