BIN := .venv/bin
# The public corpora that the models are trained and measured on. `demo` and `test` need none of them.
DATA ?= ../shared/data
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint format install redis chaos soak bench models vocabulary summarizer indexer

demo: install redis
	$(BIN)/medgist run examples/news.txt --method bagging --limit 10
	$(BIN)/medgist run examples/research.xml --method lsa-trm --limit 10
	$(BIN)/medgist run examples/news.txt examples/research.xml --sentences 3 --limit 10

test: lint redis
	$(BIN)/pytest -q -ra --numprocesses 2 --dist loadfile

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/dev-installed
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

chaos: install redis
	$(BIN)/python -m benchmarks.chaos

soak: install redis
	$(BIN)/python -m benchmarks.soak

bench: .venv/dev-installed redis
	$(BIN)/python -m benchmarks $(ROWS)

models: vocabulary summarizer indexer

vocabulary: install
	$(BIN)/medgist vocab update $(addprefix $(DATA)/mesh/,descriptors-2024.tsv.gz more-terms.tsv.gz supplementary-2024.tsv.gz) \
		--out shared/bundled/vocabulary

summarizer: install
	$(BIN)/medgist train summarizer $(DATA)/news/train.jsonl.gz $(DATA)/research/train.jsonl.gz --out shared/bundled/summarizer

# The order of a threaded sum varies, and the model would with it.
indexer: install
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m medgist.training.indexer.bundled $(DATA) shared/bundled/indexer

install: .venv/installed

redis:
	@command -v redis-server >/dev/null || command -v valkey-server >/dev/null || scripts/install-package redis-server redis

$(BIN)/pip:
	scripts/create-venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	@touch $@

.venv/dev-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[dev]'
	@touch $@ .venv/installed
