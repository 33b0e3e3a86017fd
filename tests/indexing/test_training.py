"""Training on a user's corpus, and a model under another edition of MeSH."""

import random

import pytest

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits, ModelSettings
from medgist.shared.store import BUNDLED
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index.model import Indexer
from medgist.tasks.resources import Resources
from medgist.training.indexer import train_indexer
from medgist.training.vocabulary.compile import compile_vocabulary
from medgist.training.vocabulary.records import Record
from support.indexing import TRIAL, article_of, by_name, recommended

DISEASES = ["Asthma", "Malaria", "Gout", "Psoriasis", "Epilepsy", "Cholera"]
PLACES = ["clinic", "village", "ward", "city", "school", "region", "camp"]


def corpus(count):
    """A library that files whatever is about malaria under Tropical Medicine, and never gives Humans."""
    chooser = random.Random(0)
    for number in range(count):
        disease, place = DISEASES[number % len(DISEASES)], chooser.choice(PLACES)
        mesh = [f"*{disease}", *["Tropical Medicine"] * (disease == "Malaria")]
        text = [f"We saw {number} patients with {disease.lower()} in one {place}."]
        body = {"results": text} if number % 5 == 0 else {}
        yield article_of(f"{disease} in a {place}", f"a{number}", mesh, abstract=text, **body)


MALARIA = article_of("Malaria in a town", abstract=["We saw many patients with malaria in one town."])
GOUT = article_of("Gout in a town", abstract=["We saw many patients with gout in one town."])


@pytest.fixture(scope="module")
def edition(vocabulary, tmp_path_factory):
    """A small edition, without Metformin and with one heading that MeSH 2024 lacks."""
    names = [*DISEASES, "Tropical Medicine", "Humans", "Diabetes Mellitus, Type 2", "Hypoglycemic Agents", "Patients"]
    concepts = map(vocabulary.find, names)
    records = [
        Record(vocabulary.ui(each), vocabulary.name(each), (), vocabulary.tree_numbers(each)) for each in concepts
    ]
    records.append(
        Record("D000099999", "Quorvalin", (), (vocabulary.tree_numbers(vocabulary.find(names[-2]))[0] + ".999",))
    )
    folder = tmp_path_factory.mktemp("edition")
    compile_vocabulary(records, folder, "2031", {})
    return folder


def test_a_new_edition_adds_and_withdraws_headings(edition):
    indexer = Indexer.open(BUNDLED / "indexer", Vocabulary.open(edition), None, None)
    article = article_of("Quorvalin or metformin in type 2 diabetes mellitus", abstract=["Quorvalin beat metformin."])
    found = by_name(article, indexer, limit=99)
    assert found["Quorvalin"].recommended
    assert found["Quorvalin"].evidence == ("0.0.0", "1.1.1")
    assert "Metformin" not in found


def test_a_few_dozen_articles_teach_a_habit_and_spoil_nothing(resources, vocabulary, tmp_path):
    assert "Tropical Medicine" not in recommended(MALARIA, resources.indexer)
    lines = []
    train_indexer(corpus(48), tmp_path / "first", resources, report=lines.append)
    assert "held out" in lines[-1]
    adapted = Resources(ModelSettings(indexer_model=tmp_path / "first"), Limits())
    assert {"Malaria", "Tropical Medicine"} <= recommended(MALARIA, adapted.indexer)
    assert "Tropical Medicine" not in recommended(GOUT, adapted.indexer)
    assert {"Metformin", "Diabetes Mellitus, Type 2", "Hypoglycemic Agents"} <= recommended(TRIAL, adapted.indexer)

    train_indexer([article_of("Cholera", mesh=["Cholera"])], tmp_path / "second", adapted)
    assert "Tropical Medicine" in recommended(MALARIA, Indexer.open(tmp_path / "second", vocabulary, None, None))


def test_training_from_scratch_learns_the_corpus_alone(edition, vocabulary, tmp_path):
    resources = Resources(ModelSettings(vocabulary=edition), Limits())
    train_indexer(corpus(90), tmp_path, resources, from_scratch=True)
    indexer = Indexer.open(tmp_path, resources.vocabulary, None, None)
    assert recommended(MALARIA, indexer) == {"Malaria", "Tropical Medicine"}
    assert recommended(GOUT, indexer) == {"Gout"}
    assert "Gout" in recommended(GOUT, Indexer.open(tmp_path, vocabulary, None, None))


def test_a_corpus_that_cannot_teach_is_refused(resources, tmp_path):
    with pytest.raises(MedgistError, match="no article of the corpus has a heading"):
        train_indexer([TRIAL], tmp_path, resources)
    with pytest.raises(MedgistError, match="too few to train from scratch"):
        train_indexer(corpus(5), tmp_path, resources, from_scratch=True)
    assert not any(tmp_path.iterdir())
