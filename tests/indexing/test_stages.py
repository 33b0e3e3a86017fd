"""The stages with the bundled model."""

import numpy as np
import pytest
from msgspec import structs

from medgist.shared import codec
from medgist.shared.article import KnownHeading, Labels
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.shared.store import BUNDLED
from medgist.tasks.index import SubDocument, divide
from medgist.tasks.index.model import Indexer
from medgist.tasks.vectorize import vectorize
from support.indexing import TRIAL, TRIAL_ABSTRACT, TRIAL_TITLE, article_of, by_name, index, recommended

both_indexers = pytest.mark.parametrize("name", ["learned", "mti"])


def parts_of(article, indexer, /, **options):
    parts = divide(article, vectorize(article, indexer.vocabulary), None, Options.parse(options), indexer)
    return {part.zone: part.rows.tolist() for part in codec.decode(codec.encode(parts), tuple[SubDocument, ...])}


def test_each_zone_is_a_sub_document(indexer):
    assert parts_of(TRIAL, indexer) == {
        "opening": [0, 1, 2, 3],
        "introduction": [4, 5],
        "methods": [6, 7, 8, 9],
        "results": [10, 11, 12],
        "captions": [13],
        "discussion": [14, 15],
    }
    assert parts_of(TRIAL, indexer, sub_documents=False) == {"opening": list(range(16))}
    assert set(parts_of(TRIAL, indexer, index_text="sections")) == {"opening", "results", "captions"}


def test_mti_summarizes_the_section_model_to_93_sentences(indexer):
    results = [f"Aspirin changed marker {number} in the liver." for number in range(150)]
    parts = parts_of(
        article_of("Aspirin", methods=["Rats were fed."] * 99, abstract=["It works."], results=results),
        indexer,
        indexer="mti",
    )
    assert sum(map(len, parts.values())) == 1 + 93
    assert "methods" not in parts


@both_indexers
def test_a_trial_gets_its_topics_tags_and_place(name, indexer):
    found = by_name(TRIAL, indexer, indexer=name)
    assert {"Metformin", "Diabetes Mellitus, Type 2", "Humans", "Male", "Female", "Middle Aged", "Kenya"} <= set(found)
    assert not {"Germany", "Rabbits", "Mice", "Randomized Controlled Trial"} & set(found)
    assert found["Metformin"].major
    assert found["Metformin"].evidence == ("0.0.0", "1.1.1", "1.1.2")
    assert "concepts" in found["Metformin"].paths
    assert found["Middle Aged"].evidence == ("3.1.1", "4.1.2")
    scores = [heading.score for heading in found.values()]
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] <= scores[0] <= 1


def test_headings_that_the_text_never_names_are_found(indexer):
    assert {"Hypoglycemic Agents", "Double-Blind Method"} <= recommended(TRIAL, indexer)


def test_evidence_names_the_heading_or_something_that_stands_for_it(indexer):
    texts = {sentence.id: sentence.text.lower() for sentence in TRIAL.rows}
    found = by_name(TRIAL, indexer, threshold=0, limit=60)
    assert all("metformin" in texts[id] for id in found["Hypoglycemic Agents"].evidence)
    assert found["Hypoglycemic Agents"].evidence
    assert all("insulin resistance" in texts[id] for id in found["Insulin Resistance"].evidence)


@both_indexers
def test_the_abstract_alone_is_read_in_every_step(name, indexer):
    whole = index(TRIAL, indexer, indexer=name, index_text="abstract")
    assert whole == index(article_of(TRIAL_TITLE, abstract=TRIAL_ABSTRACT), indexer, indexer=name)


def test_the_rules_read_the_full_text_unless_told_otherwise(indexer):
    assert "Kenya" in by_name(TRIAL, indexer, indexer="mti")
    assert "Kenya" not in by_name(TRIAL, indexer, indexer="mti", rules_text="indexed")


def test_headings_in_the_input_change_nothing(indexer):
    labelled = structs.replace(TRIAL, labels=Labels(mesh=(KnownHeading("D008288", "Malaria", True),)))
    assert index(labelled, indexer) == index(TRIAL, indexer)


def test_a_title_alone_and_a_news_story_get_headings(indexer):
    assert {"Malaria", "Humans"} <= recommended(article_of("Malaria among children in Ghana"), indexer)
    story = article_of(
        "", untitled=["Smoking raises the risk of stroke, doctors said on Monday.", "Smokers should quit."]
    )
    assert {"Smoking", "Stroke"} <= recommended(story, indexer)
    assert [notice.code for notice in index(story, indexer, index_text="abstract").warnings] == ["no-abstract"]


@both_indexers
@pytest.mark.parametrize("title", ["Zzyzx qwfp", "!!!", "the of and", "糖尿病の研究"])
def test_a_text_that_says_nothing_gets_no_headings(name, title, indexer):
    found = index(article_of(title), indexer, indexer=name)
    assert found.headings == ()
    assert [notice.code for notice in found.warnings] == ["no-headings"]


def test_limit_and_threshold(indexer):
    default = index(TRIAL, indexer).headings
    assert index(TRIAL, indexer, limit=5).headings == default[:5]
    assert len(index(TRIAL, indexer, limit=40).headings) == 40
    assert len(index(TRIAL, indexer, threshold=0).headings) == 25
    assert index(TRIAL, indexer, threshold=0.6).headings == tuple(each for each in default if each.score >= 0.6)


def test_subtrees_are_kept_or_dropped(indexer, vocabulary):
    def trees(**options):
        return [
            vocabulary.tree_numbers(vocabulary.concept(each.ui)) for each in index(TRIAL, indexer, **options).headings
        ]

    kept = trees(keep_trees="C|Z01.058")
    assert len(kept) > 1
    assert all(any(number.startswith(("C", "Z01.058")) for number in numbers) for numbers in kept)
    assert not any(number[0] == "D" for numbers in trees(drop_trees="D") for number in numbers)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_blocked_headings_make_room_for_others(encoding, vocabulary, tmp_path):
    (tmp_path / "list").write_text("# Zoë's\r\n\nhumans\nD008687\nD999999\n", encoding=encoding)
    listed = Indexer.open(BUNDLED / "indexer", vocabulary, None, tmp_path / "list")
    found = by_name(TRIAL, listed, block="Diabetes Mellitus, Type 2", threshold=0)
    assert not {"Humans", "Metformin", "Diabetes Mellitus, Type 2"} & set(found)
    assert len(found) == 25


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"block": "Metformi"}, "block: 'Metformi' is not in MeSH 2024; did you mean 'Metformin'"),
        ({"keep_trees": "diseases"}, "keep_trees must hold MeSH tree numbers"),
        ({"drop_trees": "C99"}, "drop_trees: MeSH 2024 has no subtree C99"),
    ],
)
def test_a_wrong_filter_is_refused(options, message, indexer):
    with pytest.raises(MedgistError, match=message):
        index(TRIAL, indexer, **options)


def test_a_wrong_block_list_is_refused_by_line(vocabulary, tmp_path):
    with pytest.raises(MedgistError, match=r"cannot read .*list: No such file"):
        Indexer.open(BUNDLED / "indexer", vocabulary, None, tmp_path / "list")
    (tmp_path / "list").write_text("Humans\nqwfp\n")
    with pytest.raises(MedgistError, match="line 2: 'qwfp' is not in MeSH"):
        Indexer.open(BUNDLED / "indexer", vocabulary, None, tmp_path / "list")


def test_substances_are_those_that_the_article_is_about(indexer):
    article = article_of(
        "Ledipasvir for chronic hepatitis C",
        abstract=["Patients took ledipasvir for twelve weeks."],
        methods=["RNA was extracted with trizol."] * 5,
    )
    assert [(each.name, each.evidence) for each in index(article, indexer).substances] == [
        ("ledipasvir", ("0.0.0", "1.1.1"))
    ]
    assert "Benzimidazoles" in recommended(article, indexer)
    assert index(article, indexer, block="ledipasvir").substances == ()


@both_indexers
def test_an_article_that_names_thousands_of_concepts_is_indexed(name, indexer, vocabulary):
    names = [vocabulary.name(concept) + "." for concept in np.arange(0, vocabulary.descriptor_count, 8).tolist()]
    assert (
        len(
            index(
                article_of("An index", abstract=names[::2], results=names[1::2]), indexer, indexer=name, threshold=0
            ).headings
        )
        == 25
    )


def test_the_telling_word_of_a_name_is_evidence_in_the_opening(indexer):
    sentences = ["Acarbose lowered postprandial blood glucose.", "The study period was short."]
    found = by_name(article_of("Acarbose", abstract=sentences, results=sentences), indexer, limit=99)
    assert found["Postprandial Period"].evidence == ("1.1.1",)
