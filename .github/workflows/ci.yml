name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Fetch the SARIF schema
        run: |
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/sarif.json" \
            https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json
          echo "SARIF_SCHEMA=$RUNNER_TEMP/sarif.json" >> "$GITHUB_ENV"
      - run: make lint
      - run: make test

  vscode:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install code-server
        run: |
          "$CONDA/bin/conda" create --quiet --yes --prefix "$RUNNER_TEMP/vscode" \
            --override-channels --channel conda-forge code-server=4.114
          echo "$RUNNER_TEMP/vscode/bin" >> "$GITHUB_PATH"
      - run: make lint-vscode test-vscode
