"""The bundled default ranker."""

from pathlib import Path

import numpy as np
import pytest

import medgist
from medgist.shared.options import Options
from medgist.tasks.rank import rank
from medgist.tasks.rank.genre import genre_of
from medgist.tasks.rank.learned.dependence import dependence_of
from medgist.tasks.rank.learned.reading import Reading
from medgist.tasks.vectorize import vectorize
from support.summaries import article_of, filler

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("sections", "genre"),
    [
        ([filler(0, 40)], "news"),
        ([filler(0, 9), ("results", filler(1, 3)), ("caption", filler(2, 1))], "news"),
        ([("abstract", filler(0, 5))], "research"),
        ([("methods", filler(0, 5)), ("results", filler(1, 5))], "research"),
        ([filler(0, 200)], "research"),
    ],
)
def test_genre(sections, genre):
    assert genre_of(article_of(*sections)) == genre


@pytest.mark.parametrize(
    ("text", "stands_alone"),
    [
        ("Aspirin lowered the risk of stroke by a third.", True),
        ("In this study, aspirin lowered the risk of stroke.", True),
        ("These results show that aspirin lowers the risk.", True),
        ("It is unclear whether aspirin lowers the risk.", True),
        ("Those who took aspirin had fewer strokes than others.", True),
        ("p53 was lost in most of the tumours.", True),
        ("This effect was larger in women than in men.", False),
        ("For example, one study found fewer strokes in women.", False),
        ("Using this framework, we found three dozen genes.", False),
        ("Surprisingly, these mice lived twice as long.", False),
        ("It lowered the risk of stroke by a third.", False),
        ('"They had fewer strokes than we expected," she said.', False),
        ("(A) The location of the cluster in each genome.", False),
        ("where x is the dose that each patient took.", False),
        ("Enlarge this image and read more stories like it", False),
    ],
)
def test_sentences_that_need_their_context_are_known(vocabulary, text, stands_alone):
    article = article_of([text])
    vectors = vectorize(article, vocabulary)
    reading = Reading(article, vectors, np.ones(len(vectors.stem_hashes)), True)
    assert (dependence_of(reading)[0] == 0) == stands_alone


@pytest.mark.parametrize("genre", ["research", "news"])
def test_drivers_add_up_to_the_differences_between_scores(resources, genre):
    texts = [each.text for each in medgist.process(EXAMPLES / "news.txt", explain=True).summary.explanation]
    article = article_of(texts)
    options = Options.parse({"genre": genre, "explain": True})
    scores = rank(article, vectorize(article, resources.vocabulary), options, resources.summarizer).scores
    assert np.ptp(scores.values) > 0.1
    assert np.std(scores.values - scores.drivers.effects.sum(axis=1)) < 1e-3


@pytest.mark.parametrize(
    ("name", "finding"), [("news.txt", "had fallen by 0.6 percentage points"), ("research.xml", "attacks by a third")]
)
def test_the_examples_summaries_hold_their_main_finding(name, finding):
    summary = medgist.process(EXAMPLES / name).summary
    assert summary.method == "learned"
    assert finding in summary.text


def test_paragraph_breaks_do_not_sway_a_ranker_that_never_saw_any():
    sentences = filler(0, 20)
    flowing, broken = (medgist.process(f"A visit\n\n{gap.join(sentences)}").summary.text for gap in (" ", "\n\n"))
    assert flowing == broken
