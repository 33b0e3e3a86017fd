"""Train the learned ranker of one genre.

Each step learns from what the steps before it say about articles that they did not see, as it will be in use.
"""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from medgist.shared.arrays import Array
from medgist.tasks.rank.learned.features import sentence_features
from medgist.tasks.rank.learned.phrase_features import pair_features, word_features
from medgist.tasks.rank.learned.phrase_model import PAIR_USES, WORD_USES, PhraseModel, candidates_of
from medgist.tasks.rank.learned.ranker import LearnedRanker
from medgist.tasks.rank.learned.reading import Reading
from medgist.tasks.rank.learned.second_pass import second_pass_inputs
from medgist.training.summarizer.examples import Example
from medgist.training.summarizer.first_pass import Regression
from medgist.training.summarizer.lexicons import PhraseHabits, fit_idf
from medgist.training.summarizer.networks import Recipe, fit_network
from medgist.training.summarizer.trees import fit_boosted

_WORDS = Recipe((48, 32), epochs=8)
_PAIRS = Recipe((48, 16), epochs=4)
_LARGE = 50_000  # sentences
_LEAST_REFERENCES = 20  # for a phrase model
_HABIT_FOLDS = 8
_FLAT_SHARE = 10  # one article in so many is read as plain text, so that the ranker copes with that too


def fit_learned(examples: Sequence[Example], report: Callable[[str], None]) -> LearnedRanker:
    idf = fit_idf([example.vectors for example in examples])
    reads_layout = np.mean([_has_layout(example) for example in examples]).item() > 0.5
    readings = [
        Reading(each.article, each.vectors, idf.look_up(each.vectors.stem_hashes), reads_layout and n % _FLAT_SHARE > 0)
        for n, each in enumerate(examples, start=1)
    ]
    targets = np.concatenate([example.worth for example in examples]).astype(np.float32)
    is_large = len(targets) > _LARGE

    report("sentence features")
    features = [sentence_features(reading) for reading in readings]
    report("first pass")
    regression = Regression(
        [each.phrases for each in readings], [each.values for each in features], [each.worth for each in examples]
    )
    penalty = 10.0 if is_large else 2.0
    wordings, firsts = regression.unseen_scores(4 if is_large else 10, penalty)
    first_pass = regression.first_pass(penalty)
    del regression
    ranker = LearnedRanker(idf, reads_layout, float(targets.mean()), first_pass)

    # Where a phrase model can be had, a second pass adds time and nothing else.
    referenced = [
        (reading, ranker.mean_worth + first - first.mean(), example.phrase_counts)
        for reading, first, example in zip(readings, firsts, examples, strict=True)
        if example.phrase_counts is not None
    ]
    if len(referenced) >= max(_LEAST_REFERENCES, len(examples) / 2):
        report("phrases")
        return replace(ranker, phrase_model=_fit_phrase_model(*zip(*referenced, strict=True)))
    report("second pass")
    inputs = np.concatenate([each.values for each in map(second_pass_inputs, readings, features, wordings, firsts)])
    return replace(ranker, second_pass=fit_boosted(inputs, targets - ranker.mean_worth))


def _has_layout(example: Example) -> bool:
    return len(example.article.sections) > 1 or example.article.sentences[-1].paragraph > 1


def _fit_phrase_model(readings: Sequence[Reading], scores: Sequence[Array], uses: Sequence[Array]) -> PhraseModel:
    habits = PhraseHabits([reading.phrases for reading in readings], uses)
    numbers = np.arange(len(readings))
    unseen = [habits.lexicon(numbers[numbers % _HABIT_FOLDS != fold]) for fold in range(_HABIT_FOLDS)]
    candidates = [candidates_of(readings[n], scores[n], unseen[n % _HABIT_FOLDS]) for n in range(len(readings))]

    inputs = [word_features(readings[n], each.words, each.usage) for n, each in enumerate(candidates)]
    counts = np.concatenate([uses[n][each.words] for n, each in enumerate(candidates)])
    words = fit_network(np.concatenate(inputs), counts[:, None] > np.arange(WORD_USES), _WORDS)

    inputs = [
        pair_features(readings[n], each.words, each.pairs, each.usage, words.predict(inputs[n]))
        for n, each in enumerate(candidates)
    ]
    counts = np.concatenate([uses[n][each.pairs] for n, each in enumerate(candidates)])
    pairs = fit_network(np.concatenate(inputs), counts[:, None] > np.arange(PAIR_USES), _PAIRS)
    return PhraseModel(habits.lexicon(numbers), words, pairs)
