- id: memlint
  name: memlint
  description: Stop a commit that makes an agent's memory wrong.
  entry: memlint hook
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: memlint-fix
  name: memlint-fix
  description: Apply the safe fixes for what a commit introduces.
  entry: memlint hook --fix
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
