PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
UV_PIN := $(shell grep '^uv==' infra/requirements-dev.txt)
NPM := $(BIN)/python -m infra.npm --silent
PORTAL := services/portal/rodent_portal
MODULES := $(PORTAL)/node_modules/.package-lock.json

.PHONY: portal-types install up test test-learning lint bench drill docs pins

install: $(INSTALLED)  ## Build .venv from the pinned requirements

$(INSTALLED): pyproject.toml infra/requirements-dev.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(UV_PIN)
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python \
		-r infra/requirements-dev.txt --editable .
	touch $@

$(MODULES): $(PORTAL)/package-lock.json | $(INSTALLED)
	$(NPM) ci --ignore-scripts

portal-types: $(INSTALLED) $(MODULES)  ## Generate the portal's types from the API's schema
	$(BIN)/python -m infra.portal_types
	$(NPM) run types

up: $(INSTALLED)  ## Start a whole deployment here; ARGS="--port 8080 --data FOLDER"
	exec $(BIN)/rodent-server up $(ARGS)

test: $(INSTALLED) $(MODULES)  ## Run the tests, with the floor on coverage
	$(NPM) test
	$(BIN)/pytest --numprocesses auto --dist loadfile --cov

test-learning:  ## Train with torch and Stable-Baselines3, in a venv of their own
	test -x .peers/learning/bin/pip || $(PYTHON) -m venv .peers/learning
	.peers/learning/bin/pip install --quiet -r infra/requirements-learning.txt -e '.[train]' pytest
	.peers/learning/bin/pytest tests/learning

lint: portal-types  ## Check style, types and the direction of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run check

bench: $(INSTALLED)  ## Time the product beside its peers; ONLY=engine picks one suite
	$(BIN)/python -m tests.benchmarks $(ONLY)

drill: $(INSTALLED)  ## Kill each service in turn while 20 teams work, and check what is left
	$(BIN)/python -m tests.drill

docs: $(INSTALLED)  ## Write the generated parts of docs/ again
	$(BIN)/python -m infra.generate_docs
	$(BIN)/python -m tests.pictures

pins: $(INSTALLED)  ## Pin the requirements again, after changing pyproject.toml
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --all-extras --group dev --output-file infra/requirements-dev.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra server --extra train --constraint infra/requirements-dev.txt \
		--output-file infra/requirements.txt
