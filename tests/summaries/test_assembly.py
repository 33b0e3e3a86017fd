"""Length, redundancy, order, the section model and the abstract policies."""

import numpy as np
import pytest

from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.tasks.assemble import select
from medgist.tasks.rank.ranking import Coverage, Ranking, Scores
from medgist.tasks.vectorize import vectorize
from support.summaries import article_of, filler, summary_of

PAPER = article_of(
    ("introduction", filler(1, 4)),
    ("abstract", filler(2, 3)),
    ("methods", filler(3, 4)),
    ("results", filler(4, 4)),
    ("caption", filler(5, 1)),
)


@pytest.fixture
def chosen(resources):
    """The positions that assembly takes from sentences in a given order of merit."""

    def choose(texts, order, coverage=None, **options):
        article = article_of(texts)
        scores = Scores(np.zeros(len(texts)), coverage=coverage)
        ranking = Ranking("mead", np.array(order), 0, np.ones(len(texts), bool), scores)
        vectors = vectorize(article, resources.vocabulary)
        return select(article, vectors, ranking, Options.parse(options), resources.summarizer)

    return choose


@pytest.mark.parametrize(
    ("count", "options", "expected"),
    [
        (10, {"sentences": 3}, 3),
        (10, {"sentences": 30}, 10),
        (21, {"ratio": 0.15}, 4),
        (100, {"ratio": 0.07}, 7),
        (10, {"ratio": 0}, 1),
        (100, {"ratio": 0.7, "min_sentences": 50}, 70),
        (60, {"ratio": 0.7, "min_sentences": 50}, 50),
        (30, {"ratio": 0.7, "min_sentences": 50}, 30),
        (11, {}, 3),
        (400, {}, 50),
        (20, {"words": 24}, 4),
        (20, {"words": 24, "sentences": 2}, 2),
        (20, {"words": 2}, 1),
    ],
)
def test_length_of_five_word_sentences(chosen, count, options, expected):
    assert len(chosen([f"Sentence {n} has five words." for n in range(count)], range(count), **options)) == expected


def test_a_sentence_that_does_not_fit_gives_way_to_one_that_does(chosen):
    texts = ["One two three four five six.", "One two.", "One two three four.", "Seven eight nine."]
    assert chosen(texts, [0, 1, 2, 3], words=5) == [1, 3]


def test_lead_stops_at_the_first_sentence_that_does_not_fit(resources):
    article = article_of(["One two.", "One two three four.", "Five."])
    assert summary_of(article, resources, method="lead", words=5).text == "One two."


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"sentences": 2, "redundancy": 0.76}, [2, 0]),
        ({"sentences": 2, "redundancy": 0.75}, [2, 1]),
        ({"sentences": 3, "redundancy": 0.75}, [2, 1, 0]),
        ({"sentences": 4, "redundancy": 1}, [2, 0, 1]),
    ],
)
def test_redundant_sentences_come_last_and_repeated_ones_never(chosen, options, expected):
    # Unknown words share one IDF, so the cosine of the first and the third is 3 / 4.
    texts = ["Zorp blick flum grue.", "Snark wug.", "Zorp blick flum quib.", "ZORP blick flum quib."]
    assert chosen(texts, [2, 3, 0, 1], **options) == expected


def test_coverage_prefers_what_the_summary_still_lacks(chosen):
    # The first two sentences hold phrase 0, worth 3 and then 0.5; the third holds phrase 1, worth 1.
    places = np.arange(3)
    coverage = Coverage(places, np.zeros(3), places, np.array([0, 0, 1]), np.array([0, 0, 2]), np.array([3, 0.5, 1]))
    assert chosen(["Zorp.", "Blick.", "Flum."], [0, 1, 2], coverage, sentences=2) == [0, 2]


@pytest.mark.parametrize(
    ("options", "sections"),
    [
        ({"abstract_policy": "rank", "sentences": 5}, "11112"),
        ({"abstract_policy": "keep", "sentences": 5}, "11222"),
        ({"abstract_policy": "rank-and-keep", "sentences": 5}, "11222"),
        ({"abstract_policy": "keep", "sentences": 2}, "22"),
        ({"abstract_policy": "avoid", "sentences": 5}, "11113"),
        ({"abstract_policy": "avoid", "sentences": 14}, "11112333344445"),
        ({"summary_text": "sections", "sentences": 93}, "22244445"),
        ({"summary_text": "sections", "ratio": 0.5}, "2224"),
    ],
)
def test_sections_that_a_summary_draws_on(resources, options, sections):
    summary = summary_of(PAPER, resources, method="lead", **options)
    assert "".join(sentence.id[0] for sentence in summary.sentences) == sections


@pytest.mark.parametrize("method", ["bagging", "lsa-trm", "learned", "mead"])
def test_an_abstract_that_is_not_ranked_has_no_say_in_the_scores(resources, method):
    def scores(article, **options):
        explained = summary_of(article, resources, method=method, explain=True, **options).explanation
        return {each.text: each.score for each in explained}

    without = scores(
        article_of(*((s.kind, [x.text for x in s.sentences]) for s in PAPER.sections if s.kind != "abstract"))
    )
    assert scores(PAPER, abstract_policy="keep") == pytest.approx(without | dict.fromkeys(filler(2, 3), 0), abs=1e-4)
    assert all(scores(PAPER, abstract_policy="rank-and-keep")[text] != 0 for text in filler(2, 3))


def test_the_default_leaves_the_abstract_to_the_reader_unless_there_is_little_else(resources):
    assert "abstract" not in {each.section for each in summary_of(PAPER, resources, sentences=13).sentences}
    stub = article_of(("abstract", filler(1, 6)), ("other", ["The full text is available as a scan."]))
    assert "abstract" in {each.section for each in summary_of(stub, resources).sentences}


def test_an_article_with_nothing_of_the_section_model_is_summarized_whole(resources):
    article = article_of(("methods", filler(1, 5)))
    assert len(summary_of(article, resources, summary_text="sections", sentences=5).sentences) == 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sentences": 2, "ratio": 0.5}, "give one of them"),
        ({"min_sentences": 2}, "give ratio too"),
        ({"method": "lead", "lsa_score": "links"}, "lsa_score does not apply to method lead"),
        ({"level": "journal"}, "use `medgist process`"),
    ],
)
def test_contradictions_are_refused(options, message):
    with pytest.raises(MedgistError, match=message):
        Options.parse(options, queued=True)
