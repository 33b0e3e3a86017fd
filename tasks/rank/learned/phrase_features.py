"""What tells whether an author's own summary would use a word, or a pair of words.

Trained models depend on the order and meaning of the features: a change to them is a change of model format.
"""

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import ACRONYM, CAPITALIZED, NUMBER, STOP
from medgist.tasks.rank.learned.features import emphasis
from medgist.tasks.rank.learned.layout import PARTS
from medgist.tasks.rank.learned.reading import Reading
from medgist.tasks.rank.lexicon import Lexicon
from medgist.tasks.vectorize.counts import share, sum_by


def usage_features(reading: Reading, scores: Array, wanted: Array, habits: Lexicon) -> Array:
    """Features by the `wanted` phrases: where and how much the article uses each. `scores` are its sentences'."""
    counts, layout = reading.phrases.counts, reading.layout
    size, sentence_count = len(wanted), len(scores)
    numbers = np.full(counts.term_count, -1)
    numbers[wanted] = np.arange(size)
    cells = np.flatnonzero((numbers >= 0)[counts.terms] & (counts.rows > 0))
    positions, phrases, values = counts.rows[cells] - 1, numbers[counts.terms[cells]], counts.values[cells]

    def held_by(weights: Array) -> Array:
        return sum_by(phrases, weights[positions], size)

    def highest(weights: Array) -> Array:
        best = np.zeros(size)
        np.maximum.at(best, phrases, weights[positions])
        return best

    first, last = layout.paragraph_in_part.before == 0, layout.paragraph_in_part.after == 0
    introduction = layout.is_in("introduction")
    discussion = layout.is_in("discussion") | layout.is_in("conclusions")
    results = layout.is_in("results")
    places = (
        introduction & first,
        introduction & last,
        discussion & first,
        discussion & last,
        results & (layout.in_paragraph.after == 0),
        layout.is_in("caption") & (layout.in_section.before == 0),
        reading.cues["authors' voice"] > 0,
    )
    part_cells = layout.parts[positions] * size + phrases
    by_part = np.bincount(part_cells, minlength=len(PARTS) * size).reshape(len(PARTS), size)
    total, weights = sum_by(phrases, values, size), emphasis(scores)
    tallies = [total, *by_part, *map(held_by, places), held_by(weights * sentence_count), held_by(weights * 10)]
    return np.array(
        [
            *np.log1p(np.array(tallies, np.float32)),
            np.log1p(total * (1000 / max(len(reading.vectors.tokens), 1))),
            np.count_nonzero(by_part, axis=0),
            counts.row(0)[wanted] > 0,
            highest(scores),
            share(held_by(scores), by_part.sum(axis=0)),
            highest(1 / np.sqrt(1 + np.arange(sentence_count))),
            np.full(size, np.log(sentence_count)),
            *habits.look_up(reading.phrases.keys[wanted]).T,
        ],
        np.float32,
    )


def word_features(reading: Reading, words: Array, usage: Array) -> Array:
    """`words` by features. They are the first of the phrases that `usage` describes."""
    vectors = reading.vectors
    kinds = [(vectors.shapes & shape) > 0 for shape in (STOP, NUMBER, ACRONYM, CAPITALIZED)]
    uses = [vectors.tokens, *(vectors.tokens[chosen] for chosen in (*kinds, vectors.mentions.ends - 1))]
    totals, *counts = (np.bincount(each, minlength=len(vectors.stem_hashes))[words] for each in uses)
    own = [*(count / totals for count in counts), reading.idf[words], np.log1p(reading.heading_counts[words])]
    return np.concatenate((usage[:, : len(words)], np.array(own, np.float32))).T


def pair_features(reading: Reading, words: Array, pairs: Array, usage: Array, word_odds: Array) -> Array:
    """`pairs` by features. `usage` describes `words` and then `pairs`; `word_odds` is the word network's output."""
    phrases, pair_usage = reading.phrases, usage[:, len(words) :]
    first, second = (
        np.searchsorted(words, side[pairs - phrases.word_count]) for side in (phrases.firsts, phrases.seconds)
    )
    own = [np.minimum(word_odds[first, 0], word_odds[second, 0])]
    for side in (first, second):
        own += [word_odds[side, 0], word_odds[side, 2], reading.idf[words[side]], usage[0, side] - pair_usage[0]]
    return np.concatenate((pair_usage, np.array(own, np.float32))).T
