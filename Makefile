PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench catalogues

run: .venv/.app
	$(BIN)/streamlit run app.py

test: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

bench: .venv/.bench
	$(BIN)/python -m benchmarks.forests
	$(BIN)/python -m benchmarks.tasks
	$(BIN)/python -m benchmarks.clicks
	$(BIN)/python -m benchmarks.load

catalogues: .venv/.app
	$(BIN)/pybabel --quiet extract --keywords "say Message DataError" --add-location file \
		--output-file .venv/messages.pot explorer
	for file in explorer/locale/*.po; do \
		$(BIN)/pybabel update --input-file .venv/messages.pot --output-file $$file \
			--locale $$(basename $$file .po) --ignore-obsolete --ignore-pot-creation-date \
			--width 100 || exit 1; \
	done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.tests: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@ .venv/.app

.venv/.bench: .venv/.tests
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	touch $@
