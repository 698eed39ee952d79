PYTHON ?= python3
BIN := .venv/bin
PYTEST_OPTIONS := --nbval --nbval-current-env --dist loadscope -n auto
PYTEST := $(BIN)/python -m pytest $(PYTEST_OPTIONS)
PINS := requirements.txt requirements-test.txt requirements-neural.txt requirements-peers.txt
# Python compiles a module when it is first imported, and most never are.
INSTALL := -m pip install --quiet --no-compile
unexport PYTHONDONTWRITEBYTECODE
LIBRARY_TESTS := $(addprefix tests/,data labels leakage models evaluation spans report practice cli)

.PHONY: book test test-slow test-neural test-colab test-wheel data bench lab notebooks rerun drawings lint clean

book: .venv/has-render
	$(BIN)/split-decisions book

# A worker per core, so each keeps to one thread.
test test-slow test-neural test-colab: export OMP_NUM_THREADS = 1

test: .venv/has-test book
	$(PYTEST) --maxprocesses 4 -m "not slow and not neural"

test-slow: .venv/has-test .venv/has-lab book
	$(PYTEST) --maxprocesses 4 -m "slow and not neural"

test-neural: .venv/has-test .venv/has-render .venv/has-neural .venv/has-peers
	$(PYTEST) --maxprocesses 2 -m neural

test-colab: .venv-colab/ready
	.venv-colab/bin/python -m pytest $(PYTEST_OPTIONS) --maxprocesses 4 -m "not slow and not neural" \
		-W error::FutureWarning $(LIBRARY_TESTS) solutions/07_*.ipynb

test-wheel: .venv/has-test
	PYTHON=$(PYTHON) bash tests/install/wheel.sh

data: .venv/has-test
	$(BIN)/python -c "from split_decisions.data.downloads import fetch_files; \
		[fetch_files(name) for name in 'yorsarc convabuse cebab vader dices pandalm llmfao uner'.split()]"

bench: .venv/has-test .venv/has-neural .venv/has-peers
	$(BIN)/python tests/benchmarks/speed.py

lab: .venv/has-lab
	$(BIN)/split-decisions lab

notebooks: .venv/has-render
	$(BIN)/split-decisions notebooks

rerun: .venv/has-lab
	SPLIT_DECISIONS_SEALS=$$(mktemp -d) $(BIN)/jupyter nbconvert --to notebook --execute --inplace --coalesce-streams \
		--ExecutePreprocessor.record_timing=False solutions/$(or $(CHAPTER),$(error Add CHAPTER=NN))_*.ipynb
	$(BIN)/split-decisions notebooks

drawings: .venv/has-test
	$(BIN)/python book/drawings/draw.py
	$(BIN)/python book/explorables/stills.py

# mypy reads the types of all that the source imports.
lint: .venv/has-lint .venv/has-lab .venv/has-neural
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict helpers

clean:
	rm -rf book/_build

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

# The package with one of its extras, at the pinned versions.
.venv/has-%: pyproject.toml $(PINS) | .venv/pyvenv.cfg
	$(BIN)/python $(INSTALL) $(addprefix -c ,$(PINS)) -e ".[$*]"
	touch $@

.venv-colab/ready: pyproject.toml requirements-colab.txt requirements-test.txt
	$(PYTHON) -m venv .venv-colab
	.venv-colab/bin/python $(INSTALL) -c requirements-colab.txt -c requirements-test.txt -e ".[test]"
	touch $@
