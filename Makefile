PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: demo test lint clean

demo: $(READY)  ## Idiomize a copy of the example crate.
	@copy="$$(mktemp -d)/weather" && cp -R examples/weather "$$copy" && \
	$(BIN)/reox fix --write "$$copy" && echo "The copy is in $$copy"

test: $(READY)  ## ARGS go to pytest.
	@# Hundreds of tests start reox, which would compile itself each time under PYTHONDONTWRITEBYTECODE.
	@$(BIN)/python -m compileall -q reox_lsp
	$(BIN)/pytest --numprocesses auto $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	@command -v luacheck >/dev/null || { echo "make lint needs luacheck: apt install lua-check" >&2; exit 1; }
	cd client-nvim && luacheck --quiet .

clean:
	rm -rf $(VENV) .tools dist

$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "reox needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@
