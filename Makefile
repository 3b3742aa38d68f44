PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install

demo: .venv/.installed
	@$(call show,fin,mä oon syänys seittemän silakkaa)
	@$(call show,nor,æ veit ikkje ka dæmm gjør på skoLn i dag)
	@$(call show,nno,æ veit ikkje ka dæmm gjør på skoLn i dag)
	@$(call show,gsw,mer händ geschter es chliises huus gchauft)
	@$(call show,slv,jst sm biv včeri doma pa nism nč delov)

show = printf '\n$(1)  %s\n  -> ' '$(2)' && echo '$(2)' | $(BIN)/dialect-norm normalize --model $(1)

test: .venv/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

install: .venv/.installed

# torch comes first and pinned, which takes a CPU build where pip has one. Any torch that is there already stays.
.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip show --quiet torch 2>/dev/null || $(BIN)/pip install torch==2.13.0
	$(BIN)/pip install -e .
	@touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install -e '.[dev]'
	@touch $@
