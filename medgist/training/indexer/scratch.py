"""Learn a whole indexer from a corpus.

The ranker must see the paths as they do on new articles. So the articles that it learns from are dealt into folds, and
each fold is indexed by paths trained on all the other articles. The paths that are kept learn from everything.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index.citations import CitationIndex
from medgist.tasks.index.cues import Rules
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.tables import HouseStyle, Names, PathTables, Tables
from medgist.training.citations import build_index, citation_of
from medgist.training.indexer.cases import Case, views_of
from medgist.training.indexer.examples import Example
from medgist.training.indexer.habits import count_habits, standings_of
from medgist.training.indexer.linear import train_linear
from medgist.training.indexer.names import index_names
from medgist.training.indexer.ranker import fit_ranker
from medgist.training.indexer.topics import train_topics

FOLDS = 3
MOST_RANKED = 15_000  # articles; more would cost memory and add nothing


def learn_tables(examples: Sequence[Example], vocabulary: Vocabulary, report: Callable[[str], None]) -> Tables:
    names, rules = index_names(vocabulary), Rules(vocabulary)
    standings = [standings_of(example, names, vocabulary) for example in examples]
    report(f"Training the paths on {len(examples):,} articles")
    paths = train_paths(examples, standings, names, rules)
    folds = deal(examples)
    cases: list[Case] = []
    with tempfile.TemporaryDirectory() as folder:
        # An article is never its own neighbour, so one index serves every fold.
        build_index((citation_of(each.article, each.vectors, vocabulary) for each in examples), Path(folder, "index"))
        citations = CitationIndex.open(Path(folder, "index"))
        for fold in range(FOLDS):
            report(f"Training the paths without fold {fold + 1} of {FOLDS}, and indexing that fold")
            others = (folds != fold).nonzero()[0]
            tables = train_paths(
                [examples[each] for each in others], [standings[each] for each in others], names, rules
            )
            tables = replace(tables, habits=replace(tables.habits, groups=paths.habits.groups))
            cases += cases_of(examples, folds == fold, Indexer(vocabulary, tables, citations=citations))
    report(f"Training the ranker on {int((folds >= 0).sum()):,} articles")
    return Tables(paths, fit_ranker(cases), HouseStyle.none())


def train_paths(examples: Sequence[Example], standings: Sequence[Array], names: Names, rules: Rules) -> PathTables:
    vocabulary = rules.vocabulary
    topics = train_topics(examples, names, vocabulary)
    linear = train_linear(examples, topics, vocabulary)
    codes = vocabulary.codes[: vocabulary.descriptor_count]
    return PathTables(codes, names, count_habits(examples, standings, names, rules), linear, topics)


def deal(examples: Sequence[Example]) -> Array:
    """Each article's fold; -1 if the ranker does not learn from it. Full texts are scarce, and go first."""
    shuffled = np.random.default_rng(0).permutation(len(examples)).tolist()
    ranked = sorted(
        (each for each in shuffled if examples[each].role.ranks), key=lambda each: not examples[each].has_body
    )
    folds = np.full(len(examples), -1)
    folds[ranked[:MOST_RANKED]] = np.arange(min(len(ranked), MOST_RANKED)) % FOLDS
    return folds


def cases_of(examples: Sequence[Example], chosen: Array, indexer: Indexer) -> Iterator[Case]:
    for number, place in enumerate(chosen.nonzero()[0].tolist()):
        yield from views_of(examples[place], number, indexer)
