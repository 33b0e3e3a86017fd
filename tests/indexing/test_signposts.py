"""Keywords, section headings and cited titles, as evidence for a full text's headings."""

import pytest
from msgspec import structs

from medgist.shared.options import Options
from medgist.tasks.index import divide
from medgist.tasks.index.records import SIGNPOSTS
from medgist.tasks.vectorize import vectorize
from support.indexing import TRIAL, TRIAL_ABSTRACT, TRIAL_TITLE, article_of, by_name, index

KEYWORDS = ("obesity", "body mass index")
CITED = tuple(f"Obesity and metformin in cohort {number}" for number in range(12))
HEADED = tuple(structs.replace(section, path=("Obesity",)) for section in TRIAL.sections)
SIGNPOSTED = structs.replace(TRIAL, sections=HEADED, keywords=KEYWORDS, cited_titles=CITED)


def signposts_of(article, indexer, /, **options):
    parts = divide(article, vectorize(article, indexer.vocabulary), None, Options.parse(options), indexer)
    names = indexer.vocabulary.name
    return {part.zone: list(map(names, part.mentions.concepts.tolist())) for part in parts if part.zone in SIGNPOSTS}


def test_each_kind_is_a_sub_document(indexer):
    found = signposts_of(SIGNPOSTED, indexer)
    assert found["keywords"] == ["Obesity", "Body Mass Index"]
    assert found["headings"] == ["Obesity"]
    assert found["references"].count("Metformin") == 12


@pytest.mark.parametrize(
    "options", [{"index_text": "abstract"}, {"index_text": "sections"}, {"indexer": "mti"}, {"sub_documents": False}]
)
def test_they_are_read_only_with_the_full_text(options, indexer):
    assert index(SIGNPOSTED, indexer, **options) == index(TRIAL, indexer, **options)


def test_an_abstract_is_indexed_without_them(indexer):
    citation = structs.replace(article_of(TRIAL_TITLE, abstract=TRIAL_ABSTRACT), keywords=KEYWORDS)
    assert signposts_of(citation, indexer) == {}


def test_they_raise_a_heading_and_are_never_cited(indexer):
    before = by_name(TRIAL, indexer, threshold=0, limit=500).get("Obesity")
    after = by_name(SIGNPOSTED, indexer)["Obesity"]
    assert after.score > 2 * (before.score if before else 0)
    assert set(after.evidence) <= {sentence.id for sentence in TRIAL.rows}
