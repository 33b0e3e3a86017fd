"""LSA+TRM against values worked out on paper, and against the paper's steps taken literally."""

import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from medgist.shared.options import Options
from medgist.tasks.rank import rank, rank_journal, reduction
from medgist.tasks.rank.lsa_trm import bushiness, entropy_weights, gong_liu, link_counts, top_rows
from medgist.tasks.rank.reduction import reduce_rows
from medgist.tasks.vectorize import vectorize
from support.summaries import article_of, counts_of, filler, summary_of

# Cosines: 0.6 between the first two, 0.8 between the second and the third, else 0.
POINTS = np.array([[2.0, 0], [3, 4], [0, 1], [0, 0]])
DRUGS = [
    "Aspirin, asthma, gout.",
    "Aspirin, asthma.",
    "Nothing whatever.",
    "Malaria, quinine.",
    "Gout, aspirin, heparin.",
    "Sepsis, morphine.",
]


def literal_bushiness(matrix, kept):
    """A is terms by sentences. Rebuild it from `kept` singular values, and sum the rows of the whole map."""
    u, sigma, vt = np.linalg.svd(matrix, full_matrices=False)
    columns = (u[:, :kept] @ np.diag(sigma[:kept]) @ vt[:kept]).T

    def cosine(x, y):
        return x @ y / np.linalg.norm(x) / np.linalg.norm(y) if min(x @ x, y @ y) > 1e-12 else 0

    return [sum(cosine(x, y) for j, y in enumerate(columns) if i != j) for i, x in enumerate(columns)]


def test_entropy_weights():
    # The first term is spread evenly over two of four sentences: E = log 2 / log 4. The second has f = 3/4 and 1/4.
    weights = entropy_weights(counts_of([[1, 3, 0], [1, 1, 0], [0, 0, 2], [0, 0, 0]]))
    second = 1 + (0.75 * math.log(0.75) + 0.25 * math.log(0.25)) / math.log(4)
    local = [math.log2(1 + share) for share in (1 / 4, 3 / 4, 1 / 2, 1 / 2, 1)]
    assert weights == pytest.approx(np.array([0.5, second, 0.5, second, 1]) * local)


def test_a_term_in_every_sentence_alike_weighs_nothing():
    assert entropy_weights(counts_of([[2], [2], [2]])) == pytest.approx([0, 0, 0])


def test_bushiness_sums_cosines_without_the_diagonal():
    assert bushiness(POINTS) == pytest.approx([0.6, 1.4, 0.8, 0])


@pytest.mark.parametrize(("threshold", "links"), [(0, [1, 2, 1, 0]), (0.6, [0, 1, 1, 0]), (1, [0, 0, 0, 0])])
def test_links_are_cosines_over_the_threshold(threshold, links):
    assert link_counts(POINTS, threshold).tolist() == links


def test_gong_and_liu_take_the_best_free_sentence_of_each_vector():
    points = np.array([[0.1, 0.2, 0.0], [-0.9, 0.8, 0.1], [0.3, -0.5, 0.7], [0.2, 0.1, 0.3]])
    assert gong_liu(points) == pytest.approx([0, 1, 1 / 2, 1 / 3])


@pytest.mark.parametrize(("wanted", "kept"), [(0, 1), (1, 1), (2, 2), (3, 2), (9, 2)])
def test_reduction_keeps_fewer_values_than_the_rank(wanted, kept):
    points = reduce_rows(counts_of([[0, 2, 0, 0], [3, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]), wanted)
    assert np.abs(points) == pytest.approx(np.array([[0, 2], [3, 0], [0, 0], [0, 0]])[:, :kept])


def test_reduction_never_cuts_between_equal_singular_values():
    assert reduce_rows(counts_of(np.diag([3, 2, 2, 1])), 2).shape == (4, 1)


@given(arrays(int, st.tuples(st.integers(4, 9), st.integers(4, 9)), elements=st.integers(0, 5), fill=st.nothing()))
def test_the_short_cut_equals_the_rebuilt_matrix_and_the_whole_map(matrix):
    kept = len(matrix) // 2
    sigma = np.linalg.svd(matrix, compute_uv=False)
    assume(np.linalg.matrix_rank(matrix) > kept and sigma[kept - 1] - sigma[kept] > 1e-3)
    assert bushiness(reduce_rows(counts_of(matrix), kept)) == pytest.approx(literal_bushiness(matrix.T, kept), abs=1e-6)


def test_the_approximation_for_large_matrices_agrees_with_the_exact_way(monkeypatch):
    matrix = counts_of(np.random.default_rng(0).poisson(0.1, (120, 400)))
    exact = bushiness(reduce_rows(matrix, 30))
    monkeypatch.setattr(reduction, "EXACT_CELLS", 0)
    assert bushiness(reduce_rows(matrix, 30)) == pytest.approx(exact, abs=1e-5)


def test_binary_weights_over_concepts_from_text_to_score(resources):
    # Aspirin, asthma, gout, malaria, quinine, heparin, sepsis and morphine, by the title and the six sentences.
    rows = ["1110010", "0110000", "0100010", "0000100", "0000100", "0000010", "0000001", "0000001"]
    expected = literal_bushiness(np.array([list(row) for row in rows], int), kept=1)[1:]
    settings = {"lsa_terms": "concepts", "lsa_weights": "binary", "lsa_reduction": 0.2, "explain": True}
    summary = summary_of(article_of(DRUGS, title="Aspirin"), resources, **settings)
    assert summary.method == "lsa-trm"
    assert [each.score for each in summary.explanation] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("terms", "scores"), [("concepts", [0, 0, 1, 1]), ("words", [1, 1, 0, 0])])
def test_words_and_concepts_link_different_sentences(resources, terms, scores):
    article = article_of(["Zorp blick flum.", "Zorp blick grue.", "Aspirin.", "Acetylsalicylic acid."])
    summary = summary_of(article, resources, lsa_terms=terms, lsa_score="links", lsa_weights="binary", explain=True)
    assert [each.score for each in summary.explanation] == scores


def test_journal_level_learns_from_the_other_articles(resources):
    articles = [article_of(filler(seed, 12)) for seed in range(3)]
    articles.insert(1, article_of(title="A title alone"))
    pairs = [(article, vectorize(article, resources.vocabulary)) for article in articles]
    options = Options.parse({"level": "journal"})
    together = rank_journal(pairs, options, resources.summarizer)
    alone = rank(*pairs[0], options, resources.summarizer)
    assert [sorted(each.order) for each in together] == [list(range(len(each.sentences))) for each in articles]
    assert together[0].scores.values.tolist() != alone.scores.values.tolist()
    assert rank_journal(pairs[:1], options, resources.summarizer)[0].order.tolist() == alone.order.tolist()
    assert rank_journal([], options, resources.summarizer) == []


def test_top_rows_are_the_bushiest_in_text_order(vocabulary):
    article = article_of(DRUGS)
    vectors = vectorize(article, vocabulary)
    assert top_rows(article, vectors, np.arange(1, 7), 3).tolist() == [1, 2, 5]
    assert top_rows(article, vectors, np.array([3, 4]), 3).tolist() == [3, 4]
