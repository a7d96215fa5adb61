# Goes into .pre-commit-config.yaml. It checks the folder, since a changed instance is a change to each map that has it.
repos:
  - repo: local
    hooks:
      - id: level-check
        name: level-check
        language: system
        entry: level-check maps
        files: ^(maps/|level-check\.toml$)
        pass_filenames: false
