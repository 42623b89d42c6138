PYTHON ?= python3
VENV ?= .venv
# preferred, pinned or lowest: see .ci/install.py
VERSIONS ?= preferred
# More arguments for pytest, such as a folder of tests
TESTS ?=

# $(call bin,FOLDER) holds an environment's programs. The shell looks, as it may be newly made.
bin = "$1/$$([ -d "$1/Scripts" ] && echo Scripts || echo bin)"
BIN = $(call bin,$(VENV))

# $(call install,FOLDER,VERSIONS,EXTRAS) is quick when there is nothing to do.
install = @sh .ci/venv "$(PYTHON)" "$1" && $(call bin,$1)/python .ci/install.py --versions $2 $3

.PHONY: demo dev test test-bounds test-slow test-lowest test-frameworks check benchmark

demo:
	$(call install,$(VENV),$(VERSIONS),web)
	$(BIN)/holdem train configs/demo.toml

dev:
	$(call install,$(VENV),$(VERSIONS),dev web ray open-spiel chat)

# A test that hangs fails after five minutes, with the stack of every thread.
test: dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal \
		-o faulthandler_timeout=300 -o faulthandler_exit_on_timeout=true $(TESTS)

# Kernels check no index unless they are compiled to, which makes them slower.
test-bounds: dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q tests/env/test_properties.py tests/env/test_any_table.py \
		tests/formats/test_dealers_rules.py::test_the_reader_pays_random_hands_as_that_dealer_does

test-slow: dev
	$(BIN)/pytest -m slow -s $(TESTS)

# Run this on the oldest supported Python: old releases have no builds for newer ones.
test-lowest:
	$(MAKE) test VENV=.venv-lowest VERSIONS=lowest

# RLlib pins an older Gymnasium, so the frameworks get an environment of their own.
test-frameworks:
	$(call install,.venv-frameworks,$(VERSIONS),frameworks)
	$(call bin,.venv-frameworks)/python -m pip install --quiet pytest hypothesis
	$(call bin,.venv-frameworks)/pytest -m frameworks tests/frameworks

check: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: dev
	$(call install,$(VENV),$(VERSIONS),peers)
	$(BIN)/python benchmarks/speed.py --chart docs/images/speed.png
