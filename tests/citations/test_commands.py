"""`medgist citations`, from a mirror on loopback to the headings of an article."""

import json
from pathlib import Path

import numpy as np

from medgist.shared.settings import Limits
from medgist.tasks.index.citations import CitationIndex, Identity, count_terms
from medgist.tasks.vectorize import vectorize
from medgist.training.citations import build_index, citation_of
from medgist.training.corpus import read_corpus

ABSTRACT = (
    "Night ferry crews kept sleep diaries through one winter season. Short rest between crossings predicted slower "
    "reactions, more docking errors and heavier coffee drinking among deckhands, cooks and engineers."
)


def pubmed(*citations, deleted=()):
    articles = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle></Article>"
        f'<MeshHeadingList><MeshHeading><DescriptorName UI="{ui}" MajorTopicYN="Y">x</DescriptorName></MeshHeading>'
        "</MeshHeadingList></MedlineCitation></PubmedArticle>"
        for pmid, title, ui in citations
    )
    deletions = "".join(f"<DeleteCitation><PMID>{pmid}</PMID></DeleteCitation>" for pmid in deleted)
    return f"<PubmedArticleSet>{articles}{deletions}</PubmedArticleSet>".encode()


def test_download_build_and_index(mirror, medgist_command, tmp_path):
    baseline = [(1, "Ferry crews at night", "D012767"), (2, "Ferry crews", "D001241"), (3, "Ferry cooks", "D003069")]
    mirror.publish("baseline/pubmed26n0001.xml.gz", pubmed(*baseline))
    mirror.publish("updatefiles/pubmed26n0002.xml.gz", pubmed((2, "Ferry crews, corrected", "D005221")))
    mirror.publish("updatefiles/pubmed26n0003.xml.gz", pubmed(deleted=[3]))
    mirror.faults["/pubmed/baseline/pubmed26n0001.xml.gz"] = [404]
    download = ("citations", "download", "--out", tmp_path / "pubmed", "--base-url", mirror.url)

    first = medgist_command(*download)
    assert first.returncode == 1
    assert "n0001.xml.gz answered HTTP 404" in first.stderr and "holds 2 of 3 files" in first.stderr
    second = medgist_command(*download)
    assert (second.returncode, "holds 3 of 3 files; 1 fetched now" in second.stderr) == (0, True)

    (tmp_path / "pubmed/z.xml").write_bytes(b"<PubmedArticleSet><PubmedArt")
    built = medgist_command("citations", "build", tmp_path / "pubmed", "--out", tmp_path / "index", "--jobs", 2)
    assert built.returncode == 1
    assert "z.xml" in built.stderr
    assert "Citations indexed: 2. Left out: 2 revised or deleted, 0 without headings, 1 unreadable" in built.stderr

    arguments = ("index", "-", "--format", "jsonl", "--indexer", "mti")
    indexed = medgist_command(*arguments, input=ABSTRACT, env={"MEDGIST_CITATIONS": tmp_path / "index"})
    related = {each["name"] for each in json.loads(indexed.stdout)["headings"] if "citations" in each["paths"]}
    assert related == {"Ships", "Fatigue"}


def test_build_leaves_a_folder_of_other_files_alone(medgist_command, tmp_path):
    (tmp_path / "a.xml").write_bytes(pubmed((1, "Ferry crews", "D012767")))
    done = medgist_command("citations", "build", tmp_path / "a.xml", "--out", tmp_path)
    assert (done.returncode, "name a new or empty one" in done.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["a.xml"]


def test_a_full_text_under_another_id_and_title_does_not_find_its_own_citation(vocabulary, tmp_path):
    records = [
        {"id": "5", "title": "Sleep of ferry crews", "abstract": ABSTRACT, "mesh": [{"ui": "D012890"}]},
        {"id": "x", "title": "Docking errors", "abstract": "Ferries hit quays.", "mesh": [{"name": "ships"}]},
        {"id": "x", "title": "Winter diaries", "abstract": "Cooks wrote daily.", "mesh": [{"ui": "D003069"}]},
        {"id": "file", "title": "The sleep of ferry crews", "abstract": ABSTRACT, "text": "Quays were near. " * 30},
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    pairs = [(article, vectorize(article, vocabulary)) for article in read_corpus([tmp_path / "a.jsonl"], Limits())]
    build_index((citation_of(*pair, vocabulary) for pair in pairs), tmp_path / "index")
    article, vectors = pairs[-1]
    index = CitationIndex.open(tmp_path / "index")
    found = index.nearest(*count_terms(vectors), Identity.of(article, vectors))
    assert len(index) == 3
    assert {vocabulary.name(concept) for concept in vocabulary.concepts_of(found.codes)} == {"Ships", "Coffee"}
    # Sleep, ferry and crews, twice each; "The" and "of" are stop words.
    assert count_terms(vectors, np.array([0]))[1].tolist() == [2, 2, 2]


def test_an_index_of_the_first_format_still_answers(vocabulary, tmp_path):
    """It holds 1, "Ferry crews at night", with Ships, and 2, "Sleeping cooks", with Sleep. Never rebuild it."""
    (tmp_path / "a.json").write_text(json.dumps({"title": "Ferry Crews at Night.", "abstract": "A cook sleeps."}))
    (article,) = read_corpus([tmp_path / "a.json"], Limits())
    vectors = vectorize(article, vocabulary)
    index = CitationIndex.open(Path(__file__).with_name("index-format-1"))
    found = index.nearest(*count_terms(vectors), Identity.of(article, vectors))
    assert found.pmids.tolist() == [2]
    assert [vocabulary.name(concept) for concept in vocabulary.concepts_of(found.codes)] == ["Sleep"]
