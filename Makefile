# Each target creates or completes the environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Many tests start a process, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-browser notebook notebook-outputs bench tasks

demo: $(VENV)/has-package
	$(BIN)/python -m http_tool_adapters.demo

test: $(VENV)/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest -q -n 2 --dist worksteal

# Needs chromium on PATH.
test-browser: $(VENV)/has-browser
	$(BIN)/pytest -q tests/browser

notebook: $(VENV)/has-notebook
	$(BIN)/jupyter lab notebooks

notebook-outputs: $(VENV)/has-test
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
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[all]' $(if $(filter package,$*),,--group $*)
	touch $@
