PYTHON ?= $(firstword $(foreach name,python3 python3.13 python3.12 python3.11,$(shell \
	$(name) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null && echo $(name))))
BIN := .venv/bin

.PHONY: run test quick lint docs bench requirements

run: .venv/installed
	exec $(BIN)/crawl-atlas start $(ARGS)

# Many tests wait for a lease or a browser, so it takes three processes to keep two cores busy.
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder $(ARGS)

quick: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadgroup -m "not slow" --durations 5 $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	ATLAS_HOME=.venv/lint-home $(BIN)/mypy
	$(BIN)/lint-imports

docs: export ATLAS_HOME = .venv/lint-home
docs: .venv/installed
	{ $(BIN)/crawl-atlas reference && echo && $(BIN)/crawl-atlas reference --products; } > docs/reference.md

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make requirements"

requirements: .venv/installed-dev
	$(COMPILE) $(ARGS) --extra dev --output-file requirements-dev.txt
	$(COMPILE) --upgrade --constraint requirements-dev.txt --output-file requirements.txt
	$(COMPILE) --upgrade --constraint requirements-dev.txt --extra spark --output-file requirements-spark.txt

$(BIN)/python:
	$(if $(PYTHON),,$(error Crawl Atlas needs Python 3.11, 3.12 or 3.13))
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@
