"""Small files of the kinds that break other tools, against `cases/cases.json`."""

import json
from pathlib import Path

import pytest

from support.documents import outcomes, refusal, texts

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", [case for case in CASES if "error" not in case], ids=lambda case: case["file"])
def test_reads(case):
    articles = outcomes((FOLDER / case["file"]).read_bytes())
    found = [text for article in articles for text in texts(article)]
    assert len(articles) == case.get("articles", 1)
    if "title" in case:
        assert articles[0].title == case["title"]
    assert [text for text in case["sentences_include"] if found.count(text) != 1] == []
    assert [text for text in case.get("text_excludes", []) if text in "\n".join(found)] == []


@pytest.mark.parametrize("case", [case for case in CASES if "error" in case], ids=lambda case: case["file"])
def test_refuses(case):
    message = refusal((FOLDER / case["file"]).read_bytes()).message
    assert message.startswith("in: ")
    assert any(word in message.lower() for word in case["error"])
