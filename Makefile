PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install generate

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

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@ .venv/installed
