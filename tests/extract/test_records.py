"""JSON, tables, MEDLINE text, RIS and MTI's batch files."""

import base64
import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medgist.shared.article import KnownHeading, Labels
from medgist.shared.settings import Limits
from medgist.tasks.extract.identifiers import normal_date
from medgist.tasks.extract.syntax.delimited import rows
from support.documents import (
    FIRST,
    SECOND,
    article,
    jats,
    jsonl,
    outcomes,
    outline,
    pubmed,
    pubmed_record,
    refusal,
    sample,
    texts,
)

RECORDS = [
    {"id": "a", "title": "Tea", "abstract": "It helps, {a} lot."},
    {"id": "b", "title": "Cola", "abstract": "No."},
]
WANTED = [("a", "Tea", ["It helps, {a} lot."]), ("b", "Cola", ["No."])]


@pytest.mark.parametrize(
    "content",
    [
        jsonl(*RECORDS),
        "// exported today\n" + jsonl(*RECORDS),
        f"```json\n{json.dumps(RECORDS, indent=1)}\n```\n",
        json.dumps(RECORDS),
        json.dumps({"count": 2, "resultList": {"result": RECORDS}}),
        "".join(json.dumps(record, indent=2) for record in RECORDS),
        'id,title,abstract\na,Tea,"It helps, {a} lot."\nb,Cola,No.\n',
        "sep=;\nMy list;;\n;;\nID;TITLE;Abstract Note\n\na;Tea;It helps, {a} lot.\n;;\nb;Cola;No.\nExported today;;\n",
        "Abstract\tAuthors\t Article Title \tId\nIt helps, {a} lot.\tOak, A\tTea\ta\nNo.\t\tCola\tb",
        "id|title|abstract\na|Tea|It helps, {a} lot.\nb|Cola|No.\n",
        "UI  - a\nTI  - Tea\nAB  - It helps,\n{a} lot.\n\nUI  - b\nTI  - Cola\nAB  - No.\n",
        "Provider: X\n\nTY  - JOUR\nID  - a\nT1  - Tea\nN2  - It helps, {a} lot.\nKW  - tea\nER  -\n"
        "TY  - JOUR\nID  - b\nTI  - Cola\nAB  - No.\nER  - \n",
    ],
)
def test_the_same_two_records(content):
    assert [(found.id, found.title, texts(found)) for found in outcomes(content)] == WANTED


def test_id_and_text_lines_are_never_one_article():
    first, bad, last = outcomes("11|Tea helps a lot. It is cheap.\nwrapped by mistake\n12|Cola does not | ever.\n")
    assert (first.id, texts(first), last.id) == ("11", ["Tea helps a lot.", "It is cheap."], "12")
    assert (bad.id, bad.message[:13]) == ("in~2", "in, record 2:")


def test_one_bad_line_spoils_only_itself():
    found = outcomes('{"text": "Cut\n{"id": "b", "size": 3}\n[1]\n{"text": "Fine."}\n')
    assert [(error.id, error.code) for error in found[:3]] == [
        ("in", "unreadable"),
        ("b", "empty"),
        ("in~3", "unreadable"),
    ]
    assert (found[3].id, texts(found[3])) == ("in~4", ["Fine."])


def test_sentences_are_taken_as_they_are_and_extracts_follow_them():
    record = {"sentences": ["One. Two [3].", " ", "no stop"], "extracts": [[0, 2]], "references": ["In short."]}
    found = article(jsonl({**record, "mesh": [{"ui": "D013662", "name": "Tea", "major": None}]}))
    assert texts(found) == ["One. Two [3].", "no stop"]
    assert found.labels == Labels(((0, 1),), ("In short.",), (KnownHeading("D013662", "Tea"),))
    assert '"extracts"' in refusal(jsonl({**record, "extracts": [[3]]})).message


def test_content_is_a_whole_document():
    found = article(jsonl({"id": "mine", "content": pubmed(pubmed_record(7)), "meta": {"batch": [1]}}))
    assert (found.id, found.ids, found.title, found.meta) == ("mine", {"pmid": "7"}, "Tea and sleep", {"batch": [1]})
    assert texts(article(jsonl({"content": base64.b64encode(sample("pdf")).decode()}))) == [FIRST, SECOND]
    assert "several" in refusal(jsonl({"content": pubmed(pubmed_record(1), pubmed_record(2))})).message
    error = refusal(jsonl({"id": "mine", "content": jats("<p>Tea.</p>")[:-9]}))
    assert (error.id, "truncated" in error.message) == ("mine", True)


def test_what_cannot_be_stored_is_left_out():
    found = article(
        r'{"id": "a\u0000", "text": "Te\ud800a.", "meta": {"k\udc00": [NaN, "\u0000", 18446744073709551616]}}'
    )
    assert (found.id, texts(found), found.meta) == ("a", ["Tea."], {"k": [None, "", "18446744073709551616"]})


@pytest.mark.parametrize("depth", [200, 100_000])
def test_nesting(depth):
    assert (
        "MEDGIST_MAX_DEPTH" in refusal('{"text": "Tea.", "meta": ' + '{"a":' * depth + "1" + "}" * (depth + 1)).message
    )


def test_an_array_is_cut_right_wherever_its_chunks_end():
    records = [{"id": str(number), "text": "Tea.", "meta": {"odd": '\\"}]' * number}} for number in range(300)]
    assert [found.meta for found in outcomes(json.dumps(records))] == [record["meta"] for record in records]


@given(st.lists(st.lists(st.text('a ,;"\n', max_size=6).map("x{}".format), min_size=1, max_size=4), max_size=4))
def test_rows_are_read_as_the_csv_module_writes_them(table):
    file = io.StringIO()
    csv.writer(file).writerows(table)
    found = rows(file.getvalue().encode().splitlines(), b",", Limits())
    assert [[cell.decode() for cell in row] for row in found] == table


@pytest.mark.parametrize("content", ['abstract\nTea helps.\n"Cola, no."\n', '"Text"\n"Tea helps."\n"Cola, no."\n'])
def test_a_table_of_one_column(content):
    assert [texts(found) for found in outcomes(content)] == [["Tea helps."], ["Cola, no."]]


def test_ambiguous_tables_name_the_cause():
    assert "quotes" in outcomes("title,abstract\nA,It helps, a lot.\nB,No.\nC,Yes.\n")[0].message
    assert "never ends" in outcomes('title,abstract\nA,Yes.\nB,"It was cut')[1].message
    assert "id, notes" in refusal("id,notes\n1,Tea helps.\n2,Cola does not.\n").message


def test_medline_fields():
    found = article(
        "PMID- 7\nDP  - 2021 Mar 4\nTI  - [Tea at night].\nLID - 10.1000/t1 [doi]\nJT  - Tea\n"
        "AB  - AIM: To know.\nMH  - Tea/*chemistry\nMH  - Humans\nOT  - a keyword\n"
    )
    assert (found.title, found.ids, found.source.date) == (
        "Tea at night.",
        {"pmid": "7", "doi": "10.1000/t1"},
        "2021-03-04",
    )
    assert outline(found) == [("abstract", ("Abstract", "AIM"), ["To know."])]
    assert found.labels.mesh == (KnownHeading("", "Tea", True), KnownHeading("", "Humans", False))


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2021/03/04/", "2021-03-04"),
        ("4 March 2021", "2021-03-04"),
        ("1998 Dec-1999 Jan", "1998-12"),
        ("01/02/2024", "2024"),
        ("14/03/2021", "2021-03-14"),
        ("3/14/2021 0:00", "2021-03-14"),
        ("05.05.2021", "2021-05-05"),
        ("44269", "2021-03-14"),
    ],
)
def test_dates(written, date):
    assert normal_date(written) == date


@pytest.mark.parametrize(
    "content", ["@article{a,\n title={Tea}\n}", "%0 Journal Article\n%T Tea\n", "FN Export\nVR 1.0\nPT J"]
)
def test_other_citation_lists_are_refused_with_a_remedy(content):
    assert "as RIS or CSV" in refusal(content).message
