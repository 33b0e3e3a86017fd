"""Check tags, places, and the rules between headings."""

import numpy as np
import pytest

from medgist.shared.options import Options
from medgist.tasks.index import Candidates
from medgist.tasks.index.division import zones_of
from medgist.tasks.postprocess import postprocess
from medgist.tasks.vectorize import vectorize
from support.indexing import article_of


def cues_of(article, indexer):
    vectors = vectorize(article, indexer.vocabulary)
    return indexer.rules.find(article, vectors, zones_of(article, vectors))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The women were followed.", {"Female", "Humans"}),
        ("Pregnant ewes were scanned.", {"Pregnancy", "Female"}),
        ("Adult male Wistar rats, 8 weeks old, were used.", {"Rats", "Animals", "Male"}),
        ("Guinea pigs were exposed.", {"Guinea Pigs"}),
        ("Cells grew in fetal bovine serum.", set()),
        ("We used a rabbit anti-mouse antibody.", set()),
        ("CAT activity rose.", set()),
        ("The cheese was aged in caves.", set()),
        ("The survey covered Kenya and Brazil.", {"Kenya", "Brazil"}),
        ("It covered two countries (Kenya, Brazil).", {"Kenya", "Brazil"}),
        ("Samples came from a hospital in Lima, Peru.", {"Peru"}),
        ("DNA from Peru was purified with a kit (Qiagen, Hilden, Germany).", {"Peru"}),
        ("Trypsin was purchased from a firm in Osaka, Japan.", set()),
        ("Department of Surgery, University of Oslo, Norway.", set()),
        ("The study followed the Declaration of Helsinki and was approved by a board in Finland.", set()),
        ("New Zealand white rabbits were used.", {"Rabbits", "Animals"}),
        ("The turkey was served on china.", set()),
    ],
)
def test_what_the_rules_find(sentence, expected, indexer):
    cues = cues_of(article_of("A study", abstract=[sentence]), indexer)
    assert set(map(indexer.vocabulary.name, cues.headings.tolist())) == expected


def settle(scores, indexer, **options):
    """Post-process made-up candidates, of which those from 0.3 up are recommended."""
    article = article_of("A study")
    headings = np.array([indexer.vocabulary.find(name) for name in scores], np.int32)
    values, ones = np.array(list(scores.values()), np.float32), np.ones(len(scores), np.uint8)
    candidates = Candidates(headings, values, ones.astype(np.float32), ones, 0.3, 0.1, cues_of(article, indexer))
    found = postprocess(article, vectorize(article, indexer.vocabulary), candidates, Options.parse(options), indexer)
    return {heading.name: heading for heading in found.headings}


def test_a_strain_brings_its_species_and_animals(indexer):
    found = settle({"Rats, Wistar": 0.8, "Rats": 0.2}, indexer)
    assert {name: heading.score for name, heading in found.items()} == {
        "Rats, Wistar": 0.8,
        "Rats": 0.8,
        "Animals": 0.8,
    }
    assert found["Animals"].paths == ("rules",)


def test_an_age_group_brings_humans_but_humans_does_not_bring_animals(indexer):
    assert set(settle({"Aged": 0.7}, indexer)) == {"Aged", "Humans"}


def test_pregnancy_brings_female_and_the_likelier_of_humans_and_animals(indexer):
    found = settle({"Pregnancy": 0.9, "Animals": 0.2, "Humans": 0.1}, indexer)
    assert {name for name, heading in found.items() if heading.recommended} == {"Pregnancy", "Female", "Animals"}


def test_a_weak_general_heading_gives_way_to_its_child(indexer):
    found = settle({"Uveitis, Anterior": 0.9, "Uveitis": 0.32}, indexer)
    assert not found["Uveitis"].recommended
    assert settle({"Uveitis, Anterior": 0.9, "Uveitis": 0.8}, indexer)["Uveitis"].recommended
    assert settle({"Uveitis, Anterior": 0.9, "Uveitis": 0.32}, indexer, block="D014606")["Uveitis"].recommended


def test_nested_age_groups_all_stay(indexer):
    found = settle({"Aged, 80 and over": 0.9, "Aged": 0.33, "Adult": 0.32}, indexer)
    assert all(heading.recommended for heading in found.values())


def test_check_tags_and_places_are_never_major(indexer):
    found = settle({"Humans": 0.99, "Kenya": 0.9, "Malaria": 0.8}, indexer)
    assert {name: (heading.kind, heading.major) for name, heading in found.items()} == {
        "Humans": ("check-tag", False),
        "Kenya": ("geographic", False),
        "Malaria": ("heading", True),
    }
