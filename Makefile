PYTHON ?= python3
EXTRAS ?= voice
ARGS ?=

BIN := .venv/bin

.PHONY: run test lint

# Each set of extras is installed once, and again when pyproject.toml changes.
.PRECIOUS: .venv/with-%
.venv/with-%: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "mochiface needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".$(if $(filter none,$*),,[$*])"
	@touch $@

# Some platforms have no wheels for the voice extra, and everything else works without it.
.venv/with-voice: .venv/with-none
	@echo "Installing the voice extra, about 600 MB. make run EXTRAS=none does without."
	$(BIN)/pip install --quiet --editable ".[voice]" || \
		echo "The voice extra cannot be installed here. Carrying on. To try again: rm $@"
	@touch $@

comma := ,
WANTED := $(subst $(comma), ,$(or $(EXTRAS),none))

run: $(WANTED:%=.venv/with-%)
	$(BIN)/mochiface run $(ARGS)

test: .venv/with-test .venv/with-voice
	$(BIN)/pytest $(ARGS)

lint: .venv/with-test .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.3 ci .
