PYTHON ?= python3
BIN := .venv/bin
RUNNABLE := .venv/runnable
INSTALLED := .venv/installed
PYTEST := $(BIN)/pytest -q -rs -n logical --maxprocesses 4 --dist loadgroup

.PHONY: run test slow wheel lint bundle bench

run: $(RUNNABLE)
	$(BIN)/lifeplus

test: $(INSTALLED)
	$(PYTEST) -m "not slow"

slow: $(INSTALLED)
	$(PYTEST) -m slow

wheel: $(INSTALLED)
	$(BIN)/pytest -q -rs .ci/test_wheel.py

lint: $(INSTALLED) node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	node_modules/.bin/biome ci --error-on-warnings .
	node_modules/.bin/tsc
	node bundle.mjs --check

bundle: node_modules/installed
	node bundle.mjs

bench: $(INSTALLED)
	$(BIN)/python -m bench $(ONLY)

$(INSTALLED): EXTRAS := [dev]
$(RUNNABLE) $(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "lifeplus needs Python 3.11 or later; try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.$(EXTRAS)'
	@touch $@ $(RUNNABLE)

node_modules/installed: package.json
	npm install --silent --no-audit --no-fund
	@touch $@
