"""The index on made-up term numbers, beside pmra written out plainly."""

import math
from collections import Counter

import numpy as np
import pytest

from medgist.shared import codec
from medgist.shared.errors import MedgistError
from medgist.tasks.index.citations import CitationIndex, Identity, Neighbours
from medgist.tasks.index.citations.identity import title_fingerprint
from medgist.tasks.index.citations.layout import DTYPES
from medgist.tasks.index.citations.pmra import eliteness, idf
from medgist.training.citations import Citation, Deletion, build, build_index

NOBODY = Identity(0, 0, np.empty(0, np.uint32))


def key(word):
    return word * 2654435761 % 2**32


def citation(pmid, words, headings=(1,), title=0):
    counts = sorted(Counter(map(key, words)).items())
    keys, counts = np.array(counts, np.uint32).reshape(-1, 2).T
    major = np.arange(len(headings)) == 0
    return Citation(pmid, title, keys, counts.astype(np.uint8), np.array(headings, np.uint32), major)


def nearest(index, words, identity=NOBODY, k=15):
    counts = Counter(map(key, words))
    return index.nearest(np.array(list(counts), np.uint64), np.array(list(counts.values())), identity, k)


def random_texts(count, seed=0):
    random = np.random.default_rng(seed)
    return [(random.zipf(1.2, random.integers(20, 90)) % 3000).tolist() for _ in range(count)]


def plain_pmra(query, texts):
    frequencies = Counter(word for text in texts for word in set(text))

    def weight(word, text):
        rarity = max(math.log((len(texts) - frequencies[word] + 0.5) / (frequencies[word] + 0.5)), 0.001)
        return math.sqrt(rarity) / (1 + (0.013 / 0.022) ** (text.count(word) - 1) * math.exp(0.009 * len(text)))

    return [sum(weight(word, query) * weight(word, text) for word in set(query) & set(text)) for text in texts]


@pytest.fixture
def index_of(tmp_path):
    def built(records):
        build_index(records, tmp_path / "index")
        return CitationIndex.open(tmp_path / "index")

    return built


def test_weights_by_hand():
    # exp(0.9) = 2.4596; (13/22)² = 0.34917; ln(990.5 / 10.5) = 4.5468.
    assert eliteness(np.array([1, 3]), 100) == pytest.approx([1 / 3.4596, 1 / 1.85882], rel=1e-4)
    assert idf(np.array([10]), 1000) == pytest.approx([4.5468], rel=1e-4)


def test_the_neighbours_are_those_of_plain_pmra(index_of):
    texts = random_texts(400)
    index = index_of(citation(number, text) for number, text in enumerate(texts, 1))
    for query in random_texts(5, seed=1):
        expected = np.array(plain_pmra(query, texts))
        found = nearest(index, query)
        assert found.similarities == pytest.approx(np.sort(expected)[::-1][:15])
        assert found.similarities == pytest.approx(expected[found.pmids - 1])


def test_a_tight_budget_of_postings_still_finds_the_nearest(index_of):
    texts = random_texts(2000)
    index = index_of(citation(number, text) for number, text in enumerate(texts, 1))
    index.postings_read = 200
    assert [nearest(index, texts[number][::2]).pmids[0] for number in range(0, 100, 10)] == list(range(1, 101, 10))


def test_headings_come_with_their_neighbour_and_pass_the_codec(index_of):
    index = index_of([citation(1, [1, 2], (10, 11)), citation(2, [1, 2, 3], (12,)), citation(3, [9], (13,))])
    found = codec.decode(codec.encode(nearest(index, [1, 2, 3])), Neighbours)
    assert found.pmids.tolist() == [2, 1]
    assert found.closeness[0] == pytest.approx(1)
    assert (found.owners.tolist(), found.codes.tolist()) == ([0, 1, 1], [12, 10, 11])
    assert found.major.tolist() == [True, True, False]


@pytest.mark.parametrize("words", [[], [777]])
def test_a_text_without_a_known_word_has_no_neighbours(index_of, words):
    found = nearest(index_of([citation(1, [1, 2])]), words)
    assert len(found.similarities) == len(found.codes) == 0


def test_a_very_long_text_has_finite_similarities(index_of):
    found = nearest(index_of([citation(1, [1, 2]), citation(2, [3]), citation(3, [4])]), range(100_000))
    assert len(found.pmids) == 3
    assert (found.closeness > 0).all()


@pytest.mark.parametrize(
    "identity",
    [
        Identity(1, 0, NOBODY.terms),
        Identity(0, 55, NOBODY.terms),
        Identity(0, 56, citation(0, range(3, 42)).keys),
    ],
    ids=["pmid", "title", "words"],
)
def test_an_article_is_never_its_own_neighbour(index_of, identity):
    others = [citation(number, range(number + 15, number + 55)) for number in range(2, 24)]
    index = index_of([citation(1, range(40), title=55), *others])
    assert nearest(index, range(40)).pmids[0] == 1
    assert sorted(nearest(index, range(40), identity).pmids) == list(range(2, 17))


def test_title_fingerprints_ignore_case_accents_and_punctuation():
    assert title_fingerprint("Ménière's disease: CO₂ trials.") == title_fingerprint("[Meniere’s Disease – CO2 trials]")
    assert title_fingerprint("Trial 1") != title_fingerprint("Trial 2")
    assert title_fingerprint(" … ") == 0


def test_the_last_record_of_a_work_decides(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "BATCH", 3)
    records = [
        *(citation(pmid, [1, pmid + 10], (pmid,)) for pmid in range(1, 6)),
        citation(1, [1, 20], (100,)),
        Deletion(2),
        Deletion(3),
        citation(3, [1], (300,)),
        citation(4, [1], ()),
        Deletion(99),
    ]
    counts = build_index(records, tmp_path / "index")
    index = CitationIndex.open(tmp_path / "index")
    assert sorted(nearest(index, [1]).codes) == [5, 100, 300]
    assert len(nearest(index, [11]).pmids) == 0
    assert (counts.citations, counts.superseded, counts.unindexed) == (3, 4, 1)


def test_small_batches_give_the_same_files_and_capped_terms_keep_their_frequency(tmp_path, monkeypatch):
    texts = random_texts(300)
    records = [citation(number, text) for number, text in enumerate(texts, 1)]
    monkeypatch.setattr(build, "POSTINGS_KEPT", 20)
    build_index(records, tmp_path / "whole")
    monkeypatch.setattr(build, "BATCH", 70)
    monkeypatch.setattr(build, "PIECE", 200)
    build_index(records, tmp_path / "pieces")
    tables = {name: np.load(tmp_path / "pieces" / f"{name}.npy") for name in DTYPES}
    for name, table in tables.items():
        assert np.array_equal(table, np.load(tmp_path / "whole" / f"{name}.npy")), name
    frequencies = Counter(key(word) for text in texts for word in set(text))
    assert dict(zip(tables["keys"].tolist(), tables["frequencies"].tolist(), strict=True)) == frequencies
    assert np.array_equal(np.diff(tables["posting_starts"]), np.minimum(tables["frequencies"], 20))
    start = tables["posting_starts"][np.searchsorted(tables["keys"], key(1))]
    best = sorted((round(255 * eliteness(text.count(1), len(text))) for text in texts if 1 in text), reverse=True)
    assert tables["posting_impacts"][start : start + 20].tolist() == best[:20]


def test_a_failed_build_leaves_the_earlier_index_and_no_scratch_files(tmp_path):
    build_index([citation(1, [1])], tmp_path / "index")
    with pytest.raises(MedgistError, match=r"no citation to index \(1 without MeSH headings"):
        build_index([citation(2, [1], ())], tmp_path / "index")
    assert nearest(CitationIndex.open(tmp_path / "index"), [1]).pmids.tolist() == [1]
    assert [path.name for path in tmp_path.iterdir()] == ["index"]
