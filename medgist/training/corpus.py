"""The articles of a corpus, for training and evaluation."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from medgist.shared.article import Article
from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.sources import documents_of
from medgist.tasks.extract import extract


def read_corpus(paths: Iterable[str | Path], limits: Limits) -> Iterator[Article]:
    """Those that cannot be read are named on standard error, and left out."""
    for document in documents_of(paths, limits):
        try:
            if isinstance(document, MedgistError):
                raise document
            article = extract(document, limits)
        except MedgistError as error:
            print(f"medgist: left out: {error}", file=sys.stderr)
        else:
            yield article
