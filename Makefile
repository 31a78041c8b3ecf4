PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
BIN := .venv/bin
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
# A worker that dies is not replaced, because xdist would give the new one the test that has just hung.
IN_PARALLEL := $(BIN)/pytest --max-worker-restart 0
# The tests of one file share a server, so one worker runs them all. The third worker runs while the others wait.
BY_FILE := $(IN_PARALLEL) --numprocesses 3 --dist loadfile --no-loadscope-reorder

.PHONY: run dev test-fast test test-scaled test-slow test-release screenshots bench bench-solver lint lint-browsers format lock wheel

run: .venv/run.installed
	@exec $(BIN)/python manage.py serve --host $(HOST) --port $(PORT)

dev: .venv/run.installed
	$(BIN)/python manage.py migrate
	@exec $(BIN)/python manage.py runserver $(HOST):$(PORT)

test-fast: .venv/dev.installed
	$(IN_PARALLEL) --numprocesses 2 --dist worksteal --ignore tests/browser -m 'not (server or thorough or slow or release)' $(ARGS)

test: .venv/dev.installed
	$(BY_FILE) -m 'not (slow or release)' $(ARGS)

test-scaled: .venv/dev.installed
	TEST_MODE=scaled $(BY_FILE) -m 'scaled and not release' $(ARGS)

test-slow: .venv/dev.installed
	$(BY_FILE) -m 'slow and not release' $(ARGS)

# What CI leaves out: the widest sweeps, and the rest of `make test` on PostgreSQL and Redis.
test-release: .venv/dev.installed
	$(BY_FILE) -m release $(ARGS)
	TEST_MODE=scaled $(BY_FILE) -m 'not (scaled or slow or release)' $(ARGS)

screenshots: .venv/dev.installed
	$(BIN)/pytest tests/browser/screenshots.py tests/browser/readme_pictures.py $(ARGS)

bench: .venv/dev.installed
	$(BIN)/python -m tests.benchmarks $(ARGS)

bench-solver: .venv/bench.installed
	$(BIN)/python -m tests.benchmarks.solver

lint: .venv/dev.installed node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/djlint templates --lint
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/tsc --project jsconfig.json
	$(BIN)/python manage.py makemigrations --check --dry-run
	@$(MAKE) --no-print-directory lint-browsers

# Refuses what the oldest browsers in package.json lack.
lint-browsers: node_modules/.package-lock.json
	node_modules/.bin/stylelint 'static/css/**/*.css'
	node_modules/.bin/eslint 'static/js/**/*.js'
	node_modules/.bin/tsc --project jsconfig.old-browsers.json

format: .venv/dev.installed node_modules/.package-lock.json
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	node_modules/.bin/biome check --write

lock: .venv/dev.installed
	$(COMPILE) pyproject.toml -o requirements/run.txt
	$(COMPILE) pyproject.toml --group dev --constraint requirements/run.txt -o requirements/dev.txt
	$(COMPILE) pyproject.toml --group bench --constraint requirements/dev.txt -o requirements/bench.txt

wheel: .venv/dev.installed
	$(BIN)/python -m build --wheel

node_modules/.package-lock.json: package-lock.json
	npm ci --silent --ignore-scripts

$(BIN)/pip:
	@test -w . || { echo "Cannot write to $(CURDIR): run make in a folder of your own." >&2; exit 1; }
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Duelo needs Python 3.11 or newer: set PYTHON=.")'
	$(PYTHON) -m venv .venv

.venv/%.installed: requirements/%.txt | $(BIN)/pip
	@echo "Installing the packages in $<..."
	@$(BIN)/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@
