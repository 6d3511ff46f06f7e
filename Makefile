PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready
CLIENT := client-vscode
NODE_READY := $(CLIENT)/node_modules/.ready
VSIX := dist/reox.vsix
PACKAGED := $(shell find reox_lsp grammars $(CLIENT)/src $(CLIENT)/webview -type f -not -name '*.pyc')

.PHONY: demo test lint bench vsix screenshots clean

demo: $(READY)  ## Idiomize a copy of the example crate.
	@copy="$$(mktemp -d)/weather" && cp -R examples/weather "$$copy" && \
	$(BIN)/reox fix --write "$$copy" && echo "The copy is in $$copy"

test: $(READY)  ## ARGS go to pytest.
	@# Hundreds of tests start reox, which would compile itself each time under PYTHONDONTWRITEBYTECODE.
	@$(BIN)/python -m compileall -q reox_lsp
	$(BIN)/pytest --numprocesses auto $(ARGS)

lint: $(READY) $(NODE_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	@command -v luacheck >/dev/null || { echo "make lint needs luacheck: apt install lua-check" >&2; exit 1; }
	cd client-nvim && luacheck --quiet .
	cd $(CLIENT) && npm run --silent lint

bench: $(READY)  ## Measure proposers, models and speed on pinned crates. ARGS: see docs/bench.md.
	@$(BIN)/python -m compileall -q reox_lsp
	$(BIN)/python -m benchmarks.bench $(ARGS)

vsix: $(VSIX)  ## The VS Code extension, with the server's wheel in it.

screenshots: $(READY) $(VSIX)  ## Retake docs/images. Needs code-server and chromium.
	$(BIN)/pytest tests/editors/vscode_screenshots.py --no-skips

clean:
	rm -rf $(VENV) .tools dist $(CLIENT)/node_modules $(CLIENT)/out $(CLIENT)/server

$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "reox needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@

$(NODE_READY): $(CLIENT)/package-lock.json
	cd $(CLIENT) && npm ci --ignore-scripts --loglevel error
	@touch $@

$(VSIX): $(READY) $(NODE_READY) $(PACKAGED) $(CLIENT)/package.json $(CLIENT)/README.md
	rm -rf $(CLIENT)/out $(CLIENT)/server
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir $(CLIENT)/server .
	mkdir -p $(@D)
	cd $(CLIENT) && npm run --silent package -- --out ../$@
