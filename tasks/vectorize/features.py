"""The seven sentence features of Sarkar, Nasipuri and Ghose, "Using Machine Learning for Medical Document
Summarization". Words are stems here, and the centroid counts each of a sentence's content words once.
"""

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import ACRONYM, Vectors
from medgist.tasks.vectorize.counts import Counts, share, sum_by

PAPER_FEATURES = ("centroid", "first sentence", "position", "cue phrases", "cue position", "acronyms", "length")
# The paper gives no threshold. On the news, one on the count alone beat every one on TF·IDF in cross-validation.
CENTROID_COUNT = 3


def paper_features(vectors: Vectors, words: Counts, idf: Array) -> Array:
    """Sentences by `PAPER_FEATURES`, each divided by its maximum in the article.

    `words` is `word_counts(vectors)`, and `idf` has log(N / df) for each of the article's stems.
    """
    count, mentions = vectors.row_count, vectors.mentions
    tf = words.term_sums(words.values * (words.rows > 0))
    in_first = np.bincount(vectors.tokens[vectors.token_rows == 1], minlength=len(idf))
    begins = mentions.starts == vectors.row_starts[mentions.rows]
    ends = mentions.ends == vectors.row_starts[mentions.rows + 1]
    columns = (
        words.row_sums(np.where(tf >= CENTROID_COUNT, tf * idf, 0)[words.terms]),
        sum_by(vectors.token_rows, in_first[vectors.tokens], count),
        1 / np.sqrt(np.maximum(np.arange(count), 1)),
        np.bincount(mentions.rows, minlength=count),
        sum_by(mentions.rows, begins | ends, count) > 0,
        np.bincount(vectors.token_rows[(vectors.shapes & ACRONYM) > 0], minlength=count),
        vectors.row_lengths,
    )
    features = np.stack(columns, axis=1)[1:]
    return share(features, features.max(axis=0, initial=0))
