# The hooks run from the development environment, so that a commit is checked by its own code.
repos:
  - repo: local
    hooks:
      - id: anchorgate
        name: anchorgate
        entry: anchorgate preflight --hook
        language: system
        always_run: true
        pass_filenames: false
      - id: ruff-check
        name: ruff check
        entry: ruff check --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format --check --force-exclude
        language: system
        types: [python]
