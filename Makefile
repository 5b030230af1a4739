# Each target creates or completes the environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NEWEST_PYTHON := 3.14
# Modules are compiled as they are first imported, and many tests start a process.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint pytest test-examples test-services test-browser test-versions notebook notebook-outputs bench tasks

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

# On the lowest declared versions, and on the newest Python.
test-versions: test-on-lowest test-on-newest

test-on-%: $(VENV)/%/is-ready
	$(VENV)/$*/bin/python -m http_tool_adapters.demo >/dev/null
	$(VENV)/$*/bin/pytest -q -n 2 --dist worksteal \
		tests/executor/approval tests/adapters/test_mcp.py tests/agent -k 'approval or script or mcp'

# The test tools come second, and may not move what is installed.
$(VENV)/lowest/is-ready: pyproject.toml | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --quiet --python $(@D) --resolution lowest-direct -r pyproject.toml --all-extras
	$(BIN)/uv pip freeze --quiet --python $(@D) --exclude-editable >$(@D)/floors.txt
	$(BIN)/uv pip install --quiet --python $(@D) -c $(@D)/floors.txt --editable . --group versions
	touch $@

# That Python comes from PATH, else from conda-forge if there is micromamba, else by uv's download.
$(VENV)/newest/is-ready: export PATH := $(PATH):$(abspath $(VENV))/conda/python/bin
$(VENV)/newest/is-ready: pyproject.toml | $(BIN)/uv
	$(BIN)/uv python find --quiet $(NEWEST_PYTHON) >/dev/null 2>&1 || ! command -v micromamba >/dev/null || \
		micromamba create --yes --quiet --prefix $(abspath $(VENV))/conda/python \
		--override-channels --channel conda-forge python=$(NEWEST_PYTHON)
	$(BIN)/uv venv --quiet --clear --python $(NEWEST_PYTHON) $(@D)
	$(BIN)/uv pip install --quiet --python $(@D) --editable '.[all]' --group versions
	touch $@

notebook: $(VENV)/has-notebook
	$(BIN)/jupyter lab notebooks

notebook-outputs: $(VENV)/has-examples
	$(BIN)/python tests/support/notebooks.py

bench: $(VENV)/has-bench
	$(BIN)/python -m benchmarks

# Needs git. Also gitea, redis-server, weed and meilisearch on PATH, or micromamba to install them.
tasks: $(VENV)/has-tasks
	$(BIN)/python -m benchmarks.tasks

# uv, because it installs both frameworks in seconds.
$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet uv

$(VENV)/has-%: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable '.[all]' $(if $(filter package,$*),,--group $*)
	touch $@
