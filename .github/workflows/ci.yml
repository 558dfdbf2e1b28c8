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
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Fetch the SARIF schema
        run: |
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/sarif.json" \
            https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json
          echo "SARIF_SCHEMA=$RUNNER_TEMP/sarif.json" >> "$GITHUB_ENV"
      - run: make lint
      - run: make test
