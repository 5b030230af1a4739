# Each target creates or completes the environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Modules are compiled as they are first imported, and many tests start a process.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint pytest test-examples test-services test-browser notebook notebook-outputs bench tasks

demo: $(VENV)/has-package
	$(BIN)/python -m http_tool_adapters.demo

test: $(VENV)/has-test
	$(MAKE) --no-print-directory -j 2 lint pytest

lint: $(VENV)/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

pytest: $(VENV)/has-test
	$(BIN)/pytest -q -n 3 --dist worksteal

# The docs, the notebooks, a typed sample, and the providers' and clouds' own packages.
test-examples: $(VENV)/has-examples
	$(BIN)/pytest -q -n 2 --dist worksteal tests/examples

# Against other people's servers and clients. Needs them on PATH, or micromamba to install them.
test-services: $(VENV)/has-services
	$(BIN)/pytest -q tests/services

# Needs chromium on PATH.
test-browser: $(VENV)/has-browser
	$(BIN)/pytest -q tests/browser

notebook: $(VENV)/has-notebook
	$(BIN)/jupyter lab notebooks

notebook-outputs: $(VENV)/has-examples
	$(BIN)/python tests/support/notebooks.py

bench: $(VENV)/has-bench
	$(BIN)/python -m benchmarks

# Needs git, and gitea and redis-server on PATH or else micromamba to install them.
tasks: $(VENV)/has-tasks
	$(BIN)/python -m benchmarks.tasks

# uv, because it installs both frameworks in seconds.
$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet uv

$(VENV)/has-%: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable '.[all]' $(if $(filter package,$*),,--group $*)
	touch $@
