"""Text that looks like a citation, markup, a table or a declaration, and is none."""

import json

import pytest

from support.documents import article, docx, outcomes, outline, refusal, texts, word_paragraph, word_run


@pytest.mark.parametrize(
    "sentence",
    [
        "The mean [SD] age was 63 [11] years, and 45 [38] were women.",
        "The karyotype was 45,X[12]/46,XX[18] in blood.",
        "> 50% of the patients bled.",
        "Figure 2 (top) shows the survival curve.",
        "[Results]: Aspirin eased the pain.",
        "Aspirin\twas given\tto all of the older patients.",
        '"Is it safe?" Smith asked.',
        "Salmonella enterica ser. Typhi grew.",
    ],
)
def test_a_sentence_stays_as_it_is(sentence):
    found = article(f"# Notes\n\nIt began.\n\n{sentence}\n\nIt ended.")
    assert texts(found) == ["It began.", " ".join(sentence.split()), "It ended."]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("It was tried in 2019 [4], on 12 rats [5].", ["It was tried in 2019, on 12 rats."]),
        ("The mean [SD] is as in 2019 [4] and before [5].", ["The mean [SD] is as in 2019 and before."]),
        ("> We gave a dose of\n> 100 mg.", ["We gave a dose of 100 mg."]),
        ("Figure 2 (A) Survival by month.", ["(A) Survival by month."]),
        ("[trial]: https://example.org/trial", []),
        ("Drug\tDose\tResult of the trial", []),
    ],
)
def test_the_real_thing_still_goes(text, kept):
    assert texts(article(f"# Notes\n\nIt began.\n\n{text}\n")) == ["It began.", *kept]


def test_a_typesetters_hyphens_go_only_from_a_text_that_shows_some():
    wrapped = "The gains in the short-\nand long-term were clear in the placebo-\ncontrolled arm"
    assert texts(article(f"# A\n\n{wrapped}.")) == [
        "The gains in the short- and long-term were clear in the placebo-controlled arm."
    ]
    typeset = "The treatment was cheap, and the treat-\nment lowered the risk of cardiovas-\ncular death."
    assert texts(article(f"# A\n\n{typeset}")) == [
        "The treatment was cheap, and the treatment lowered the risk of cardiovascular death."
    ]


@pytest.mark.parametrize(
    ("heading", "is_kept"),
    [
        ("Peer review in cancer trials", True),
        ("Funding and its effect on outcomes", True),
        ("Peer review history", False),
        ("Funding and competing interests", False),
    ],
)
def test_a_section_on_funding_or_review_may_be_the_article_itself(heading, is_kept):
    found = article(f"# Trials\n\nIt began.\n\n## {heading}\n\nIt matters.")
    assert ("It matters." in texts(found)) == is_kept


def test_words_symbol_font():
    font = '<w:rFonts w:ascii="Symbol"/>'
    minus = '<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>'
    runs = [
        word_run("We kept 5 "),
        word_run("m", font),
        word_run("g at "),
        minus,
        word_run("80"),
        word_run("\uf0b0", font),
    ]
    assert texts(article(docx(word_paragraph(*runs, word_run("C."))))) == ["We kept 5 μg at −80°C."]


def test_a_word_table_is_read_only_if_it_holds_all_the_running_text():
    boxed, free = (f"The {word} text " + "goes on and " * 14 + "ends." for word in ("boxed", "free"))
    title = word_paragraph(word_run("News"), style="Title")
    table = f"<w:tbl><w:tr><w:tc>{word_paragraph(word_run(boxed))}</w:tc><w:tc/></w:tr></w:tbl>"
    assert texts(article(docx(title, table))) == [boxed]
    assert texts(article(docx(title, table, word_paragraph(word_run(free))))) == [free]
    assert texts(article(docx(title, table.replace("<w:tc/>", ""), word_paragraph(word_run(free))))) == [boxed, free]


def test_a_list_of_articles_may_have_a_title():
    listed = {"title": 'My "best"', "count": 2, "articles": [{"title": "Tea"}, {"title": "Gout"}]}
    assert [each.title for each in outcomes(json.dumps(listed))] == ["Tea", "Gout"]


@pytest.mark.parametrize("column", [["Tea", "Gout"], {"0": "Tea", "1": "Gout"}])
def test_a_table_by_columns_is_not_one_article(column):
    assert 'orient="records"' in refusal(json.dumps({"title": column, "abstract": column})).message


def test_a_cell_that_is_not_json():
    assert 'the column "sentences" must hold JSON' in refusal("title,sentences\nTea,\"['One.', 'Two.']\"\n").message
    found = article('title,abstract,references\nTea,It helps.,"[""Tea"" by Lu] 2020"\n')
    assert outline(found) == [("abstract", ("Abstract",), ["It helps."])]
