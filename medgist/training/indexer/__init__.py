"""Train the MeSH indexer on indexed articles."""

from collections.abc import Callable, Iterable
from pathlib import Path

from medgist.shared.article import Article
from medgist.shared.errors import MedgistError
from medgist.shared.store import check_target
from medgist.tasks.index.tables import FORMAT, Tables, write_tables
from medgist.tasks.resources import Resources
from medgist.training.indexer.examples import Role, examples_of
from medgist.training.indexer.house import learn_house_style
from medgist.training.indexer.scratch import learn_tables

__all__ = ["train_indexer"]

ENOUGH_FOR_SCRATCH = 20_000  # articles; with fewer, the bundled model's 49,000 are worth more than a fresh start
LEAST_FOR_SCRATCH = 30


def train_indexer(
    articles: Iterable[Article],
    out: Path,
    resources: Resources,
    *,
    from_scratch: bool | None = None,
    command: str = "",
    report: Callable[[str], None] = lambda step: None,
) -> None:
    """Write an indexer to `out`: a new one, or `resources.indexer` adapted. By default the corpus's size decides."""
    check_target(out, FORMAT)
    vocabulary = resources.vocabulary
    examples = examples_of(((article, Role()) for article in articles), vocabulary)
    if not examples:
        remedy = "give PubMed XML, MEDLINE text, or records with a `mesh` list"
        raise MedgistError(
            "bad-request", f"no article of the corpus has a heading of MeSH {vocabulary.edition}; {remedy}"
        )
    if from_scratch is None:
        from_scratch = len(examples) >= ENOUGH_FOR_SCRATCH
    details = {"articles": len(examples), "mesh": vocabulary.edition, "command": command}
    if not from_scratch:
        base = resources.indexer
        tables = Tables(base.tables, base.ranker, learn_house_style(examples, base, report))
        details["data"] = "a user's corpus, on top of an earlier indexer"
    elif len(examples) < LEAST_FOR_SCRATCH:
        cause = f"{len(examples)} indexed articles are too few to train from scratch"
        raise MedgistError("bad-request", f"{cause}; give {LEAST_FOR_SCRATCH} at least, or adapt the present model")
    else:
        tables = learn_tables(examples, vocabulary, report)
        details["data"] = "a user's corpus"
    write_tables(out, tables, details)
