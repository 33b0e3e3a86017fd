"""Train the bundled indexer: `python -m medgist.training.indexer.bundled DATA OUT`.

It is `medgist train indexer --from-scratch`, but for the roles that it gives to the public corpus's skewed sources.
"""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from medgist.shared.article import Article
from medgist.shared.settings import Limits, ModelSettings
from medgist.shared.store import check_target
from medgist.tasks.index.tables import FORMAT, write_tables
from medgist.tasks.resources import Resources
from medgist.training.corpus import read_corpus
from medgist.training.indexer.examples import Role, examples_of
from medgist.training.indexer.scratch import learn_tables

# The full texts come last, and so replace the citations of the same articles.
FILES = (
    "medline/citations-01.jsonl.gz",
    "medline/citations-02.jsonl.gz",
    "fulltext/train-00.jsonl.gz",
    "fulltext/train-01.jsonl.gz",
)
ROLES = {
    "pubmed-parser": Role(0.5, source=1, ranks=False),  # the 1970s, when indexers had half of today's headings
    "synergy-cohen": Role(0.35, source=2, ranks=False),  # trials of 13 drug classes
    "synergy-openalex": Role(0.4, source=3, ranks=False),  # 9 systematic reviews
    "radiosurgery": Role(0.25, source=4, ranks=False),
    "narchd": Role(0.6, source=5, ranks=False),
    "ortho": Role(0.6, source=6, ranks=False),
    "gwascat": Role(0.6, source=7, ranks=False),
}


def articles_with_roles(data: Path) -> Iterator[tuple[Article, Role]]:
    for name in FILES:
        with gzip.open(data / name) as lines:
            sources = {record["id"]: record.get("source", "") for record in map(json.loads, lines)}
        for article in read_corpus([data / name], Limits()):
            yield article, ROLES.get(sources[article.id], Role())


def main(data: Path, out: Path) -> None:
    check_target(out, FORMAT)
    vocabulary = Resources(ModelSettings(), Limits()).vocabulary
    examples = examples_of(articles_with_roles(data), vocabulary)
    tables = learn_tables(examples, vocabulary, lambda step: print(step, file=sys.stderr))
    details = {"articles": len(examples), "mesh": vocabulary.edition, "data": FILES, "command": "make indexer"}
    write_tables(out, tables, details)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
