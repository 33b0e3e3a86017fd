"""Rebuild the bundled indexer: `python -m medgist.training.indexer.bundled DATA OUT`.

DATA holds `medline/citations-*.jsonl.gz` and `fulltext/train-*.jsonl.gz`. The citations come from fourteen public
collections, most of them old or narrow, so each source has its weight, and only the broad ones teach the ranker.
"""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from medgist.shared.article import Article
from medgist.shared.settings import Limits
from medgist.shared.store import BUNDLED
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index.tables import write_tables
from medgist.training.corpus import read_corpus
from medgist.training.indexer.examples import Role, examples_of
from medgist.training.indexer.scratch import learn_tables

BROAD = Role()
OLD = Role(weight=0.45, source=1, ranks=False)
FULL_TEXT = Role(weight=0.9)
ROLES = {
    "synergy-cohen": Role(weight=0.35, source=2, ranks=False),
    "synergy-openalex": Role(weight=0.45, source=3, ranks=False),
    "radiosurgery": Role(weight=0.2, source=4, ranks=False),
    "narchd": Role(weight=0.5, source=5, ranks=False),
    "ortho": Role(weight=0.4, source=6, ranks=False),
    "gwascat": Role(weight=0.5, source=7, ranks=False),
    "europepmc": Role(weight=0.8, ranks=False),
    "pubmed-parser": Role(ranks=False),
}
LAST_OLD_YEAR = 1985


def articles_in(data: Path) -> Iterator[tuple[Article, Role]]:
    for path in sorted(data.glob("medline/citations-*.jsonl.gz")):
        with gzip.open(path, "rb") as lines:
            roles = {record["id"]: _role(record) for record in map(json.loads, lines)}
        yield from ((article, roles[article.id]) for article in read_corpus([path], Limits()))
    yield from (
        (article, FULL_TEXT) for article in read_corpus(sorted(data.glob("fulltext/train-*.jsonl.gz")), Limits())
    )


def _role(record: dict) -> Role:
    role = ROLES.get(record["source"], BROAD)
    return OLD if role.source == 0 and (record["year"] or sys.maxsize) <= LAST_OLD_YEAR else role


def main(data: Path, out: Path) -> None:
    vocabulary = Vocabulary.open(BUNDLED / "vocabulary")
    examples = examples_of(articles_in(data), vocabulary)
    if not examples:
        sys.exit(f"{data} holds no medline/citations-*.jsonl.gz; name the folder of the training data")
    details = {
        "data": "MEDLINE citations and PubMed Central full texts, courtesy of the U.S. National Library of Medicine",
        "articles": len(examples),
        "full_texts": sum(example.has_body for example in examples),
        "mesh": vocabulary.edition,
        "command": "python -m medgist.training.indexer.bundled ../shared/data shared/bundled/indexer",
    }
    write_tables(out, learn_tables(examples, vocabulary, lambda step: print(step, file=sys.stderr)), details)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
