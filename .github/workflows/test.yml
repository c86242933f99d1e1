name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        id: python
        with:
          python-version: "3.11"
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            ~/.cache/onfloor
          # The cached virtual environment links to one patch release of Python.
          key: test-${{ steps.python.outputs.python-version }}-${{ hashFiles('Cargo.lock', 'scripts/requirements.txt') }}
      - name: Install the toolchain and actionlint
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
          rustup default 1.95
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
          echo "$HOME/go/bin" >> "$GITHUB_PATH"
      # The real seasons may not be redistributed, so a public runner does not have them.
      - run: .ci/run --no-data
