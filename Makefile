PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test browser

run: .venv/app-installed
	$(BIN)/inspector serve

test: .venv/tools-installed browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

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
