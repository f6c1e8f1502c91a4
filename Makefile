PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -n 2 --dist worksteal -q
# A fifth of the time that DuckDB takes to plan a small query goes into allocating memory.
JEMALLOC := $(firstword $(wildcard /usr/lib/*/libjemalloc.so.2))

.PHONY: run test test-slow test-browser lint benchmark

run: .venv/run
	$(BIN)/python cli.py serve $(ARGS)

test: .venv/dev
	LD_PRELOAD=$(JEMALLOC) $(PYTEST) --ignore tests/browser -m "not slow"

test-slow: .venv/dev
	$(PYTEST) --ignore tests/browser -m slow

test-browser: .venv/dev
	$(PYTEST) tests/browser

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/sqlfluff lint --processes 2 etl warehouse

benchmark: .venv/dev
	$(BIN)/python -m benchmarks $(ARGS)

.venv/run: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/dev: requirements-dev.txt .venv/run
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
