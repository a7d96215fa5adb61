# Goes into .github/workflows of a repository that keeps its maps in maps/.
name: Maps
on: [push, pull_request]

permissions:
  contents: read

jobs:
  level-check:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          lfs: true
      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/level-check
          key: level-check-${{ runner.os }}-${{ vars.WAYSMITH_REVISION }}
      - if: steps.cache.outputs.cache-hit != 'true'
        env:
          REPOSITORY: ${{ vars.WAYSMITH_REPOSITORY }}
          REVISION: ${{ vars.WAYSMITH_REVISION }}
        run: cargo install --locked --git "$REPOSITORY" --rev "$REVISION" --bin level-check waysmith
      - run: level-check maps --format github
      # These two are only for code scanning.
      - if: ${{ !cancelled() }}
        run: level-check maps --format sarif > level-check.sarif || test -s level-check.sarif
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: level-check.sarif
