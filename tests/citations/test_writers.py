import csv
import io

import pytest
from msgspec.structs import replace

from medgist.output import writer_for
from medgist.shared.article import Notice, Source
from medgist.shared.errors import MedgistError
from medgist.shared.result import Heading, Result, Substance, Summary, SummarySentence

RESULT = Result(
    id="a1",
    title='Aspirin, "daily"',
    ids={"pmid": "7"},
    source=Source("a.xml", "00"),
    meta={},
    summary=Summary("lead", "It helped.", (SummarySentence("1.1.1", "abstract", "It helped.", 1.0, 1),)),
    headings=(
        Heading("D006801", "Humans", 0.99, "check-tag", False, True, ("rules",), ("0.0.0",)),
        Heading("D001241", "Aspirin", 0.9, "heading", True, True, ("classifier", "concepts"), ("1.1.1", "0.0.0")),
        Heading("D009664", "Norway", 0.25, "geographic", False, False, ("citations",), ()),
    ),
    substances=(Substance("C000001", "madeupamide", ("1.1.1",)),),
    cited={"0.0.0": 'Aspirin, "daily"', "1.1.1": "It helped."},
    options={},
    versions={},
    warnings=(Notice("no-body", "only an abstract"),),
)
FAILURE = MedgistError("empty", "b.txt: the file is empty", "b.txt")


def written(format, *outcomes):
    out = io.StringIO()
    writer_for(format)(outcomes, out)
    return out.getvalue()


def table(*outcomes):
    return list(csv.DictReader(io.StringIO(written("csv", *outcomes))))


def test_csv_has_a_row_for_each_thing_said():
    rows = table(RESULT, FAILURE)
    assert [(row["id"], row["kind"], row["name"], row["text"]) for row in rows] == [
        ("a1", "summary", "lead", "It helped."),
        ("a1", "check-tag", "Humans", 'Aspirin, "daily"'),
        ("a1", "heading", "Aspirin", "It helped."),
        ("a1", "geographic", "Norway", ""),
        ("a1", "substance", "madeupamide", "It helped."),
        ("a1", "warning", "no-body", "only an abstract"),
        ("b.txt", "error", "empty", "b.txt: the file is empty"),
    ]
    assert list(rows[2].values())[3:-1] == [
        *("2", "D001241", "Aspirin", "0.9", "true", "true"),
        *("classifier|concepts", "1.1.1|0.0.0"),
    ]


def test_csv_loses_no_article_and_always_has_its_header():
    bare = replace(RESULT, summary=None, headings=(), substances=(), warnings=())
    assert [(row["id"], row["kind"]) for row in table(bare)] == [("a1", "none")]
    assert written("csv").startswith("id,title,kind,")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r=1", "\x00=1", "＝1+1"])
def test_csv_cells_are_never_formulas(text):
    rows = table(replace(RESULT, id=text, title=text, cited={"0.0.0": text}), MedgistError("empty", text, text))
    cells = [rows[1]["id"], rows[1]["title"], rows[1]["text"], rows[-1]["id"], rows[-1]["text"]]
    assert all(cell.startswith("'") and cell.endswith(text[1:]) for cell in cells)


def test_csv_quotes_text_with_semicolons_and_keeps_a_row_on_one_line():
    lines = written("csv", replace(RESULT, title="a;=1\nb")).splitlines()
    assert len(lines) == 7
    assert lines[1].startswith('"a1","a;=1 b",')


def test_mti_listing():
    assert written("mti", RESULT, FAILURE).splitlines() == [
        "7|*Aspirin|D001241|900|MH||TI;AB|MM;CL",
        "7|Norway|D009664|250|MH|||RC",
        "------",
        "7|Humans|D006801|990|CT||TI|",
        "7|madeupamide|C000001|1000|NM||AB|MM",
    ]


@pytest.mark.parametrize(("id", "pmid", "misc"), [("a|b\nc", "a b c", ""), ("a.xml", "0", "Source: a.xml")])
def test_mti_lines_of_an_article_without_a_pmid(id, pmid, misc):
    fields = written("mti", replace(RESULT, ids={}, id=id)).splitlines()[0].split("|")
    assert (len(fields), fields[0], fields[5]) == (8, pmid, misc)


def test_mti_refuses_a_result_without_headings():
    with pytest.raises(MedgistError, match="medgist index"):
        written("mti", replace(RESULT, headings=None))
