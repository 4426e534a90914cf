# With micromamba, mamba or conda on PATH, the tests and benchmarks get R, bnlearn and a browser.
PYTHON ?= python3
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
ENV := $(if $(CONDA),.env,.venv)
IN_ENV := PATH="$(CURDIR)/$(ENV)/bin:$$PATH"
WORKERS ?= auto
# Compiled code checks no index, so a stray one would corrupt memory and might pass every test.
BOUNDS_CHECKED = NUMBA_BOUNDSCHECK=1 pytest -n $(WORKERS) --dist loadfile -m "not r" tests/scores tests/search tests/stats tests/network/inference
# Those that lean on the libraries: files, frames, compiled scores and searches, plots and widgets.
OLDEST_TESTS := tests/test_*.py tests/cli tests/graph tests/stats tests/table tests/scores/test_oracle.py \
	tests/scores/test_stored_bnlearn.py tests/validation/test_tasks.py tests/widgets/test_explorer.py

.PHONY: demo test test-oldest check bench bench-quick

demo: .venv/core
	.venv/bin/pyscore demo

check: $(ENV)/tools
	$(IN_ENV) ruff check .
	$(IN_ENV) ruff format --check .
	$(IN_ENV) python tooling/check_source.py

ifeq ($(CONDA),)
test: check
	$(IN_ENV) pytest -n $(WORKERS) --dist loadfile -m "not r and not browser"
	$(IN_ENV) $(BOUNDS_CHECKED)
	@echo "Left out the R and browser tests: they need micromamba, mamba or conda on PATH."
else
test: check test-oldest
	$(IN_ENV) OLDEST_PYTHON="$(CURDIR)/.env/oldest/bin/python" pytest -n $(WORKERS) --dist loadfile
	$(IN_ENV) $(BOUNDS_CHECKED)
endif

# Python 3.11 with the lowest version that pyproject.toml allows of each dependency.
test-oldest: .env/lowest/installed
	.env/lowest/bin/pytest -n $(WORKERS) --dist loadfile -m "not r and not browser" $(OLDEST_TESTS)

bench: .env/peers
	$(IN_ENV) python benchmarks/run.py --write

bench-quick: .env/peers
	$(IN_ENV) python benchmarks/run.py --quick

.venv/core: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("pyscore needs Python 3.11 or later. Try make PYTHON=python3.12.")'
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable .
	touch $@

.venv/tools: .venv/core
	.venv/bin/pip install --quiet --editable ".[test]"
	touch $@

.env/built: environment.yml
	@test -n "$(CONDA)" || { echo "This needs micromamba, mamba or conda on PATH."; exit 1; }
	rm -rf .env
	"$(CONDA)" env create --quiet --yes --prefix "$(CURDIR)/.env" --file environment.yml
	touch $@

.env/tools: .env/built pyproject.toml
	.env/bin/python -m pip install --quiet --editable ".[test]"
	touch $@

.env/oldest/bin/python: | .env/built
	"$(CONDA)" create --quiet --yes --prefix "$(CURDIR)/.env/oldest" --override-channels --channel conda-forge python=3.11

.env/lowest/installed: pyproject.toml | .env/oldest/bin/python
	.env/oldest/bin/python -m venv --clear .env/lowest
	.env/lowest/bin/python tooling/oldest_dependencies.py > .env/lowest/constraints.txt
	.env/lowest/bin/pip install --quiet --constraint .env/lowest/constraints.txt --editable ".[test]"
	touch $@

# pgmpy is here for the networks that it ships, so its own dependencies are not needed.
.env/peers: .env/tools
	.env/bin/python -m pip install --quiet pybnesian flopsearch tetrad-port
	.env/bin/python -m pip install --quiet --no-deps pgmpy
	touch $@
