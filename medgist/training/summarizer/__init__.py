"""Learn a summarizer from articles with extracts, free-text references, or abstracts."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

from medgist.shared.errors import MedgistError
from medgist.shared.options.summary import Genre
from medgist.tasks.rank.model import SummarizerModel
from medgist.training.summarizer.bagging import bagging_data, best_bag_size, fit_forest
from medgist.training.summarizer.examples import LEAST_ARTICLES, Example
from medgist.training.summarizer.learned import fit_learned


def fit_summarizer(
    examples: Sequence[Example],
    base: Callable[[], SummarizerModel],
    *,
    bag_size: int | None = None,
    learn: bool = True,
    report: Callable[[str], None] = lambda step: None,
) -> tuple[SummarizerModel, dict[str, Any]]:
    """The model, and what its manifest should say about it. The same examples give the same model.

    A genre that the examples lack keeps the ranker of `base()`. The bag size, in per cent, is tuned unless given.
    Without `learn` only bagging is trained, which is much quicker.
    """
    by_genre = {genre: [each for each in examples if each.genre == genre] for genre in get_args(Genre)}
    trainable = {genre: members for genre, members in by_genre.items() if len(members) >= LEAST_ARTICLES}
    if not trainable:
        needed = f"training needs at least {LEAST_ARTICLES} news stories or research articles"
        found = " and ".join(f"{len(members)} {genre}" for genre, members in by_genre.items())
        raise MedgistError("bad-request", f"{needed} with a summary, and has {found}; give more")

    report("bagging")
    idf, articles = bagging_data(examples)
    bag_size = bag_size or best_bag_size(articles)
    learned = {
        genre: fit_learned(trainable[genre], _prefixed(genre, report))
        if learn and genre in trainable
        else base().learned[genre]
        for genre in by_genre
    }
    details = {"articles": {genre: len(members) for genre, members in trainable.items()}, "bag_size": bag_size}
    return SummarizerModel(idf, fit_forest(articles, bag_size), learned), details


def _prefixed(genre: str, report: Callable[[str], None]) -> Callable[[str], None]:
    return lambda step: report(f"{genre}: {step}")
