"""Real files, where the public corpora are at hand. `python -m benchmarks.inputs` reads all of them."""

import gzip
import json
from itertools import accumulate

import pytest

from medgist.shared.article import Article
from medgist.tasks.extract.prose.sentences import split_sentences
from support.documents import article, outcomes


def test_sentence_boundaries(data_folder):
    hits = total = 0
    with gzip.open(data_folder / "sentences/craft.jsonl.gz") as lines:
        for paragraph in map(json.loads, lines):
            splits = split_sentences(paragraph["text"]), paragraph["sentences"]
            found, true = (set(accumulate(len(sentence) + 1 for sentence in split[:-1])) for split in splits)
            hits, total = hits + len(found & true), total + len(found) + len(true)
    assert 2 * hits / total >= 0.985


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("formats/pubmed-update.xml.gz", 30),
        ("formats/pubmed-book.xml", 1),
        ("formats/pubmed-export.nbib", 10),
        ("formats/medline.txt", 4),
        ("formats/bioc-abstracts.json", 9),
        ("formats/bioc-sentences.xml", 1),
        ("fulltext/dev.jsonl.gz", 200),
    ],
)
def test_real_files(data_folder, name, count):
    found = outcomes((data_folder / name).read_bytes())
    assert [type(one) for one in found] == [Article] * count
    assert all(one.title for one in found)


def test_a_pdf_has_the_title_and_the_sections_of_its_xml(data_folder):
    for path in sorted(data_folder.glob("pdf/*.pdf")):
        printed, tagged = article(path.read_bytes()), article(path.with_suffix(".xml").read_bytes())
        assert "".join(printed.title.split()) == "".join(tagged.title.split())
        assert set(tagged.sentence_classes) - {"other"} <= set(printed.sentence_classes)
