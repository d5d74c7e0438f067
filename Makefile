PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test test-browser test-oldest test-wheel lint bench docs picture clean
.PRECIOUS: $(VENV)/.with-%

demo: $(VENV)/.installed
	$(BIN)/cindex build sample_data/us_states.csv --retain kaiser --negative illiteracy,murder

test: $(VENV)/.with-test
	$(BIN)/python -m pytest -q -n auto

# Needs chromium, chromedriver, firefox-esr and geckodriver on the PATH, or their paths in CHROMIUM, CHROMEDRIVER,
# FIREFOX and GECKODRIVER. The two browsers run side by side.
test-browser: $(VENV)/.with-test $(VENV)/.with-browser
	$(BIN)/python -m pytest -q -m browser -n 2 --dist loadgroup

# The tests on the lowest version of each dependency that pyproject.toml allows.
test-oldest:
	$(PYTHON) -m venv .venv-oldest
	.venv-oldest/bin/python -m pip install -q -e '.[test]' \
		$$(sed -n '/^dependencies/,/^]/s/^ *"\(.*\)>=\(.*\)",/\1==\2/p' pyproject.toml)
	.venv-oldest/bin/python -m pytest -q -n auto

# The main job from a built wheel, outside the checkout and without the extras.
test-wheel:
	set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; \
	$(PYTHON) -m venv "$$away/env"; \
	"$$away/env/bin/python" -m pip wheel -q --no-deps -w "$$away" .; \
	cp sample_data/us_states.* "$$away"; cd "$$away"; \
	env/bin/python -m pip install -q ./*.whl; \
	env/bin/cindex build us_states.csv --retain kaiser --negative illiteracy,murder -o a.csv --report a.html; \
	env/bin/python -m composite_index build us_states.xlsx --negative illiteracy,murder -q -o b.csv; \
	cmp a.csv b.csv; head -3 a.csv

lint: $(VENV)/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.with-bench
	$(BIN)/python benchmarks/run.py $(ARGS)

docs: $(VENV)/.installed
	$(BIN)/python docs/generate.py

picture: $(VENV)/.with-browser
	$(BIN)/python docs/screenshot.py

clean:
	rm -rf .venv .venv-* benchmarks/data

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/.with-%: $(VENV)/.installed
	$(BIN)/python -m pip install -q -e '.[$*]'
	touch $@
