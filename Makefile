PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint benchmark

run: .venv/run
	$(BIN)/python cli.py serve $(ARGS)

# One worker more than two cores, as browser tests spend much of their time waiting.
test: .venv/dev
	$(BIN)/python -m pytest -n 3 --dist worksteal -q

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
