"""What every ranker must do. A new entry of the registry is tested here without further ado."""

import math
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medgist.shared import codec
from medgist.shared.options import Options
from medgist.shared.options.summary import Method
from medgist.tasks.assemble import assemble
from medgist.tasks.rank import RANKERS, Ranking, rank
from medgist.tasks.vectorize import vectorize
from support.summaries import article_of, filler, summary_of

pytestmark = pytest.mark.filterwarnings("error")

SETTINGS = [
    *({"method": name} for name in RANKERS),
    {"genre": "news"},
    {"genre": "research"},
    {"lsa_terms": "concepts"},
    {"lsa_score": "links", "lsa_weights": "binary"},
    {"lsa_score": "gong-liu", "lsa_reduction": 1},
]
ARTICLES = {
    "one sentence": article_of(["Aspirin lowers fever."]),
    "repeated sentences": article_of(["Aspirin lowers fever."] * 9, title="Aspirin lowers fever."),
    "no concept": article_of(["It was so.", "Then it was not.", "Who can tell?"]),
    "no word": article_of(["…", "?!", "— —"]),
    "not ASCII": article_of(["阿司匹林可以退烧。", "Η ασπιρίνη μειώνει τον πυρετό 🙂.", "Ça va."], title="Ω"),
    "abstract alone": article_of(("abstract", filler(1, 8)), title="Asthma"),
    "captions alone": article_of(("caption", filler(1, 2)), ("caption", filler(2, 2))),
    "paper": article_of(
        *((kind, filler(n, 9)) for n, kind in enumerate(["abstract", "methods", "results", "caption"]))
    ),
}
each_setting = pytest.mark.parametrize("setting", SETTINGS, ids=lambda each: "-".join(map(str, each.values())))


def test_the_option_names_the_registered_rankers():
    assert set(get_args(Method)) == {"auto", *RANKERS}


@each_setting
@pytest.mark.parametrize("name", ARTICLES)
def test_summary_is_distinct_sentences_of_the_article_in_its_order(resources, setting, name):
    article = ARTICLES[name]
    summary = summary_of(article, resources, **setting, sentences=4, explain=True)
    chosen = [(each.id, each.text) for each in summary.sentences]
    assert len(chosen) == len({text for _, text in chosen}) == min(4, len({each.text for each in article.sentences}))
    assert chosen == [(each.id, each.text) for each in summary.explanation if each.chosen]
    assert [each.id for each in summary.explanation] == [each.id for each in article.sentences]
    assert summary.text == " ".join(text for _, text in chosen)
    by_rank = sorted(summary.sentences, key=lambda each: each.rank)
    assert [each.rank for each in by_rank] == list(range(1, len(chosen) + 1))
    assert [each.score for each in by_rank] == sorted((each.score for each in by_rank), reverse=True)
    for each in summary.explanation:
        assert each.drivers
        assert all(map(math.isfinite, [each.score, *(driver.effect for driver in each.drivers)]))
    assert summary_of(article, resources, **setting, sentences=4).sentences == summary.sentences


@each_setting
def test_a_title_alone_has_an_empty_summary(resources, setting):
    assert summary_of(article_of(title="Aspirin"), resources, **setting, explain=True).sentences == ()


@each_setting
def test_stored_stage_outputs_give_the_same_summary(resources, setting):
    article, model, options = ARTICLES["paper"], resources.summarizer, Options.parse({**setting, "explain": True})
    vectors = vectorize(article, resources.vocabulary)
    vectors = codec.decode(codec.encode(vectors), type(vectors))  # read-only from here on
    ranking = codec.decode(codec.encode(rank(article, vectors, options, model)), Ranking)
    assert assemble(article, vectors, ranking, options, model) == summary_of(
        article, resources, **setting, explain=True
    )


@settings(max_examples=150)
@given(
    st.sampled_from(SETTINGS),
    st.lists(st.text('ab C1."( ', min_size=1, max_size=30).map(str.strip).filter(bool), min_size=1, max_size=12),
    st.integers(1, 25),
)
def test_the_word_limit_is_passed_only_when_no_sentence_fits(resources, setting, texts, words):
    summary = summary_of(article_of(texts), resources, **setting, words=words)
    if any(len(text.split()) <= words for text in texts):
        assert 1 <= len(summary.text.split()) <= words
    else:
        assert len(summary.sentences) == 1


@pytest.mark.parametrize("method", RANKERS)
def test_a_long_article_gets_its_full_length(resources, method):
    article = article_of(("results", filler(0, 3000)))
    assert len(summary_of(article, resources, method=method, ratio=0.1).sentences) == 300
