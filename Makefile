PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-services lint-js node browser

run: .venv/app-installed
	$(BIN)/inspector serve

test: lint-js .venv/tools-installed browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# The tests that need a server program. nginx is often in /usr/sbin, which a user's PATH may lack.
test-services: export PATH := $(PATH):/usr/sbin:$(abspath $(BIN))
test-services: .venv/tools-installed browser
	sh scripts/install-nginx.sh $(BIN)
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
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/tools-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@

browser: .venv/tools-installed
	sh scripts/install-browser.sh $(BIN)/python
