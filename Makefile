PYTHON ?= python3
BIN := .venv/bin
EXTENSION := integrations/vscode

.PHONY: demo test lint install generate vscode lint-vscode test-vscode test-action

demo: .venv/installed
	$(BIN)/memlint check examples/claude --format full --fail-on never --today 2026-06-15

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/memlint check --fail-on warning
	$(BIN)/memlint check --fail-on warning --select dead-link,dead-anchor --layout notes docs README.md CHANGELOG.md

install: .venv/installed-dev

generate: .venv/installed
	$(BIN)/python tools/generate.py

# Only the targets for the VS Code extension and the action need Node.
vscode: $(EXTENSION)/node_modules/.package-lock.json
	cd $(EXTENSION) && npm run --silent package

lint-vscode: $(EXTENSION)/node_modules/.package-lock.json
	cd $(EXTENSION) && npm run --silent lint

# Needs code-server and chromium on PATH.
test-vscode: vscode .venv/installed
	cd $(EXTENSION) && npm test --silent

# Needs act, and in the folder ACTIONS clones of actions/checkout and github/codeql-action.
test-action: .venv/installed
	$(BIN)/python benchmarks/action.py "$(ACTIONS)/checkout" "$(ACTIONS)/codeql-action"

$(EXTENSION)/node_modules/.package-lock.json: $(EXTENSION)/package-lock.json
	cd $(EXTENSION) && npm ci

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@ .venv/installed
