# The checkout's own build, as `make install` leaves it.
repos:
  - repo: local
    hooks:
      - id: memlint
        name: memlint
        entry: .venv/bin/memlint hook
        language: system
        always_run: true
        pass_filenames: false
        stages: [pre-commit]
        verbose: true
