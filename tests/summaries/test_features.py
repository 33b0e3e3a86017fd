"""The seven features and the IDF-modified cosine, against values worked out on paper."""

import math

import numpy as np
import pytest

from medgist.shared.words import stem_hash
from medgist.tasks.assemble.similarity import Similarity
from medgist.tasks.rank.lexicon import Lexicon
from medgist.tasks.vectorize import vectorize
from medgist.tasks.vectorize.counts import word_counts
from medgist.tasks.vectorize.features import PAPER_FEATURES, paper_features
from medgist.training.summarizer.lexicons import fit_idf
from support.summaries import article_of

SENTENCES = [
    "Aspirin beat the XYZq blob, the blob.",
    "The odd blob, aspirin, and asthma grew.",
    "QRZ and zQRv saw asthma",
    "Odd!",
]
IDF = {"aspirin": 2, "blob": 1, "asthma": 3, "odd": 0.25}  # and 0.5 for every other word


def idf_of(vectors, known):
    by_stem = {stem_hash(word): value for word, value in known.items()}
    return np.array([by_stem.get(each, 0.5) for each in vectors.stem_hashes.tolist()])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        # Only blob comes three times, and it counts once a sentence.
        ("centroid", [3, 3, 0, 0]),
        # The first sentence has "the" and "blob" twice, and three words once.
        ("first sentence", [4 + 4 + 3, 2 + 2 + 1, 0, 0]),
        ("position", [1, 1 / math.sqrt(2), 1 / math.sqrt(3), 1 / 2]),
        ("cue phrases", [1, 2, 1, 0]),
        ("cue position", [1, 0, 1, 0]),
        ("acronyms", [1, 0, 2, 0]),
        ("length", [7, 7, 5, 1]),
    ],
)
def test_feature_is_its_formula_divided_by_its_maximum(vocabulary, name, values):
    vectors = vectorize(article_of(SENTENCES, title="Asthma blob in a QRZ title"), vocabulary)
    features = paper_features(vectors, word_counts(vectors), idf_of(vectors, IDF))
    assert features[:, PAPER_FEATURES.index(name)] == pytest.approx(np.array(values) / max(values))


def test_idf_is_the_log_of_articles_over_those_with_the_word(vocabulary):
    texts = ["kettle kettle ladder meadow", "kettle ladder", "kettle", "kettle pencil"]
    idf = fit_idf([vectorize(article_of([text]), vocabulary) for text in texts])
    hashes = np.array([stem_hash(word) for word in ("kettle", "ladder", "meadow", "unseen")], np.uint64)
    assert idf.look_up(hashes) == pytest.approx([0, math.log(2), math.log(4), math.log(4)], abs=1e-3)


def test_similarity_is_the_idf_modified_cosine(vocabulary):
    vectors = vectorize(article_of(["kettle kettle ladder", "kettle meadow", "pencil", "the"]), vocabulary)
    similarity = Similarity(vectors, idf_of(vectors, {"kettle": 2, "ladder": 3, "meadow": 1}))
    # The vectors are (4, 3, 0) and (2, 0, 1).
    assert similarity.to(0) == pytest.approx([1, 2 * 1 * 2**2 / (5 * math.sqrt(5)), 0, 0])
    assert similarity.to(3) == pytest.approx([0, 0, 0, 0])


@pytest.mark.parametrize("keys", [[], [0], [2**32 - 1], [1, 2, 3, 4, 5, 2**31], range(0, 2**32, 2**22 + 7)])
def test_lexicon_finds_what_a_dictionary_finds(keys):
    known = {key: number for number, key in enumerate(keys)}
    lexicon = Lexicon.of(np.array(list(keys), np.uint64), np.array([*known.values(), -1]))
    wanted = [0, 3, 6, 2**32 - 1, *keys, *(key ^ 1 for key in keys)]
    assert lexicon.look_up(np.array(wanted, np.uint64)).tolist() == [known.get(key, -1) for key in wanted]


def test_the_centroid_weighs_frequent_words_by_tf_idf(vocabulary):
    vectors = vectorize(article_of(["Aspirin, blob.", "Blob, blob, blob.", "Aspirin, aspirin, asthma."]), vocabulary)
    centroid = paper_features(vectors, word_counts(vectors), idf_of(vectors, IDF))[:, 0]
    assert centroid == pytest.approx(np.array([3 * 2 + 4 * 1, 4 * 1, 3 * 2]) / 10)
