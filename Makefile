# Each target sets up what it needs. The machine must have Rust, Python 3.11 or later and a C compiler.

PYTHON ?= python3
VENV ?= target/venv
PYTEST_FLAGS ?= --numprocesses auto
BENCH_FLAGS ?= --mean 1.5

BIN := $(VENV)/bin
WHEELS := target/wheel
SOURCES := Cargo.toml pyproject.toml \
	$(shell find crates python -name '*.rs' -o -name '*.toml' -o -name '*.py' -o -name '*.pyi')

export PYO3_PYTHON := $(abspath $(BIN)/python)

.PHONY: demo test test-rust test-python bench lint reference wheel develop

demo: $(VENV)/installed
	$(BIN)/python examples/kinetic_monte_carlo.py

test: test-rust test-python

test-rust: $(VENV)/tools
	cargo test --workspace

test-python: $(VENV)/installed
	$(BIN)/python -m pytest $(PYTEST_FLAGS)

# Rewrites the table and the chart of docs/performance.md.
bench: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --group bench
	$(BIN)/python benchmarks/publish.py $(BENCH_FLAGS)
	$(BIN)/python benchmarks/race_arrays.py

lint: $(VENV)/tools
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- -D warnings
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

reference:
	$(PYTHON) tools/reference.py > docs/reference.md

wheel: $(WHEELS)/built

# An editable install with a debug build, in which changes to Python files need no rebuild.
develop: $(VENV)/tools
	VIRTUAL_ENV=$(abspath $(VENV)) $(BIN)/maturin develop
	rm -f $(VENV)/installed

$(VENV)/tools: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	$(BIN)/python -m pip install --quiet --group dev
	touch $@

# The stamp bears the time at which the build began, so that an edit during the build is not missed.
$(WHEELS)/built: $(SOURCES) | $(VENV)/tools
	rm -rf $(WHEELS) && mkdir -p $(WHEELS) && touch $(WHEELS)/begun
	$(BIN)/maturin build --release --interpreter $(BIN)/python --out $(WHEELS)
	mv $(WHEELS)/begun $@

$(VENV)/installed: $(WHEELS)/built $(VENV)/tools
	$(BIN)/python -m pip uninstall --quiet --yes stellate 2>/dev/null
	$(BIN)/python -m pip install --quiet $(WHEELS)/*.whl
	touch $@
