PYTHON ?= python3
BIN := .venv/bin
# Compiling every installed module would take minutes. Python compiles those that are used, and must keep them.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-services lint pytest lint-js node browser

run: .venv/app-installed
	$(BIN)/inspector serve

test:
	$(MAKE) --jobs 3 --keep-going lint-js lint pytest

lint: .venv/tools-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

pytest: .venv/tools-installed browser
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# The tests that need a server program. nginx is often in /usr/sbin, which a user's PATH may lack.
test-services: export PATH := $(PATH):/usr/sbin:$(abspath $(BIN))
test-services: .venv/tools-installed browser
	sh scripts/install-nginx.sh $(BIN)
	sh scripts/install-postgres.sh
	OMP_NUM_THREADS=1 $(BIN)/pytest -m services

lint-js: node_modules/.installed
	node scripts/lint-js.js

node_modules/.installed: package.json package-lock.json | node
	npm ci --include=dev --no-audit --no-fund
	touch $@

node:
	sh scripts/install-node.sh

.venv/app-installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	sh scripts/install-torch.sh $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile -r requirements.txt -e .
	touch $@

.venv/tools-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet --no-compile -r requirements-dev.txt
	touch $@

browser: .venv/tools-installed | node
	sh scripts/install-browser.sh $(BIN)/python
