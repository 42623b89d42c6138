PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet -c constraints.txt

.PHONY: demo test test-slow test-frameworks check benchmark

demo: $(VENV)/.installed
	$(BIN)/holdem train configs/demo.toml

test: $(VENV)/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

test-slow: $(VENV)/.installed-dev
	$(BIN)/pytest -m slow -s

# RLlib pins an older Gymnasium, so the frameworks get an environment of their own.
test-frameworks:
	$(PYTHON) -m venv .venv-frameworks
	.venv-frameworks/bin/python -m pip install --quiet -c constraints.txt -e '.[frameworks]' pytest hypothesis
	.venv-frameworks/bin/pytest -m frameworks tests/frameworks

check: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(VENV)/.installed-dev
	$(INSTALL) -e '.[peers]'
	$(BIN)/python benchmarks/speed.py --chart docs/images/speed.png

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into $(VENV), which takes a few minutes the first time"
	$(INSTALL) -e '.[web]'
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into $(VENV), which takes a few minutes the first time"
	$(INSTALL) -e '.[dev,web,ray]'
	@touch $@ $(VENV)/.installed
