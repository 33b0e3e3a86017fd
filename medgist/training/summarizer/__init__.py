"""Learn a summarizer from articles with extracts, free-text references, or abstracts."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

from medgist.shared.errors import MedgistError
from medgist.shared.options.summary import Genre
from medgist.tasks.rank.model import SummarizerModel
from medgist.training.summarizer.bagging import best_bag_size, fit_forest, labelled
from medgist.training.summarizer.examples import Example, example_of
from medgist.training.summarizer.learned import fit_learned
from medgist.training.summarizer.lexicons import fit_idf

__all__ = ["LEAST_ARTICLES", "Example", "example_of", "fit_summarizer"]

LEAST_ARTICLES = 3  # for one ranker


def fit_summarizer(
    examples: Sequence[Example],
    base: Callable[[], SummarizerModel],
    *,
    bag_size: int | None = None,
    report: Callable[[str], None] = lambda step: None,
) -> tuple[SummarizerModel, dict[str, Any]]:
    """The model, and what its manifest should say about it. The same examples give the same model.

    A genre that the examples lack keeps the ranker of `base()`. The bag size, in per cent, is tuned unless given.
    """
    by_genre = {genre: [each for each in examples if each.genre == genre] for genre in get_args(Genre)}
    trainable = {genre: members for genre, members in by_genre.items() if len(members) >= LEAST_ARTICLES}
    if not trainable:
        needed = f"training needs at least {LEAST_ARTICLES} news stories or research articles"
        found = " and ".join(f"{len(members)} {genre}" for genre, members in by_genre.items())
        raise MedgistError("bad-request", f"{needed} with a summary, and has {found}; give more")

    report("bagging")
    for_bagging = bagging_examples(examples)
    idf = fit_idf([example.vectors for example in for_bagging])
    articles = labelled(for_bagging, idf)
    bag_size = bag_size or best_bag_size(articles)
    learned = {
        genre: fit_learned(trainable[genre], _prefixed(genre, report)) if genre in trainable else base().learned[genre]
        for genre in by_genre
    }
    details = {"articles": {genre: len(members) for genre, members in trainable.items()}, "bag_size": bag_size}
    return SummarizerModel(idf, fit_forest(articles, bag_size), learned), details


def bagging_examples(examples: Sequence[Example]) -> Sequence[Example]:
    """Bagging is a method for news, and learns best from extracts that were not guessed by alignment."""
    news = [each for each in examples if each.genre == "news"]
    with_extracts = [each for each in news if each.article.labels.extracts]
    return next((group for group in (with_extracts, news) if len(group) >= LEAST_ARTICLES), examples)


def _prefixed(genre: str, report: Callable[[str], None]) -> Callable[[str], None]:
    return lambda step: report(f"{genre}: {step}")
