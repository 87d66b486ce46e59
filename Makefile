PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
DEV_READY := .venv/.dev-ready
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --prefer-binary

.PHONY: book serve test lab lint

book: $(READY)
	$(BIN)/linlab book $(ARGS)

serve: $(READY)
	$(BIN)/linlab book --serve $(ARGS)

test: $(DEV_READY)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lab: $(READY)
	$(BIN)/linlab start work
	$(BIN)/jupyter lab work

lint: $(DEV_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check linlab tests benchmarks docs/my_course .ci
	$(BIN)/mypy
	$(BIN)/python .ci/lint_scripts.py

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "linlab needs Python 3.11 or later. Name one, as in: make book PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(INSTALL) -r requirements.txt -e .
	touch $@

$(DEV_READY): $(READY) requirements-dev.txt
	$(INSTALL) -r requirements-dev.txt
	touch $@
