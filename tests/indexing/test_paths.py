"""What every indexing path must do, and the merge with a citation index."""

from dataclasses import replace

import numpy as np
import pytest

from medgist.shared import codec
from medgist.shared.options import Options
from medgist.tasks.index import divide
from medgist.tasks.index.citations import CitationIndex
from medgist.tasks.index.paths import PATHS
from medgist.tasks.vectorize import vectorize
from medgist.training.citations import build_index, citation_of
from support.indexing import TRIAL, TRIAL_ABSTRACT, TRIAL_TITLE, article_of, by_name


@pytest.fixture(scope="module")
def cited(indexer, vocabulary, tmp_path_factory):
    """With an index in which articles on metformin have Patient Compliance, and the trial itself has Malaria."""
    near = [
        article_of(f"Metformin in clinic {n}", f"n{n}", ["*Patient Compliance"], abstract=["Glycated hemoglobin fell."])
        for n in range(12)
    ]
    far = [article_of(f"Moss on wall {n}", f"f{n}", ["Bryophyta"], abstract=["Spores spread."]) for n in range(60)]
    itself = article_of(TRIAL_TITLE, "own", ["Malaria"], abstract=TRIAL_ABSTRACT)
    folder = tmp_path_factory.mktemp("citations")
    build_index((citation_of(each, vectorize(each, vocabulary), vocabulary) for each in (*near, *far, itself)), folder)
    return replace(indexer, citations=CitationIndex.open(folder))


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("article", [TRIAL, article_of("?"), article_of("", untitled=["β-Amyloid 阿尔茨海默 naïve."])])
def test_a_path_gives_distinct_headings_with_finite_values_every_time(path, article, cited, vocabulary):
    for part in divide(article, vectorize(article, vocabulary), None, Options(), cited):
        before = codec.encode(part)
        # Decoded arrays are read-only, so a path that changed its input would fail here.
        found = PATHS[path](codec.decode(before, type(part)), Options(), cited)
        assert codec.encode(found) == codec.encode(PATHS[path](part, Options(), cited))
        assert "score" in found.signals
        for signal in found.signals.values():
            assert len(set(signal.headings.tolist())) == len(signal.values)
            assert np.isfinite(signal.values).all()
            assert ((signal.headings >= 0) & (signal.headings < vocabulary.descriptor_count)).all()


@pytest.mark.parametrize("name", ["learned", "mti"])
def test_neighbours_raise_their_headings_but_the_article_is_not_its_own(name, cited, indexer):
    found, alone = (by_name(TRIAL, each, indexer=name, limit=500) for each in (cited, indexer))
    assert "citations" in found["Patient Compliance"].paths
    assert found["Patient Compliance"].score > 2 * getattr(alone.get("Patient Compliance"), "score", 0)
    assert "citations" not in getattr(found.get("Malaria"), "paths", ())


def test_the_neighbours_score_is_their_mean(cited, vocabulary):
    opening = divide(TRIAL, vectorize(TRIAL, vocabulary), None, Options(), cited)[0]
    score = PATHS["citations"](opening, Options(), cited).signals["score"]
    # Twelve of at most fifteen neighbours, all as near as the nearest, have it as a major topic.
    assert score.values[score.headings == vocabulary.find("Patient Compliance")] == pytest.approx([12 / 15])


def test_an_article_without_neighbours_is_indexed_all_the_same(cited):
    assert by_name(article_of("Cholera after floods"), cited)["Cholera"].recommended


def test_the_screen_finds_what_scoring_every_heading_would(indexer, vocabulary):
    model = indexer.tables.topics
    opening = divide(TRIAL, vectorize(TRIAL, vocabulary), None, Options(), indexer)[0]
    topic = PATHS["classifier"](opening, Options(), indexer).topic
    logits = model.heading_vectors[model.trained] @ topic + model.biases[model.trained]
    rows, exact, log_total = indexer.screen.shortlist(topic)
    assert set(rows[exact.argsort()[-50:]]) == set(model.trained[logits.argsort()[-50:]])
    assert log_total == pytest.approx(np.logaddexp.reduce(logits), abs=0.05)
