"""Plain text, Markdown, Word, web pages and PDF: formats whose structure must be inferred."""

import textwrap

import pytest

from support.documents import article, docx, outline, pdf, printed, refusal, texts, word_paragraph, word_run, zipped

BACKGROUND = [
    "Tea is drunk in most of the homes of the valley, and many of the people there say that it helps them to sleep.",
    "No trial has put that belief to the test.",
]
METHODS = ["We gave tea to 140 adults in North Brook and water to 138 others, for 12 weeks in all."]
STUDY = [("introduction", ("Background",), BACKGROUND), ("methods", ("Methods",), METHODS)]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize("width", [45, 60, 72, 80, 1000])
def test_wrapped_or_not(width, between):
    parts = ["Tea and sleep", "Background", " ".join(BACKGROUND), "Methods", *METHODS, "References", "1. An old book."]
    found = article(between.join(textwrap.fill(part, width) for part in parts))
    assert (found.title, outline(found)) == ("Tea and sleep", STUDY)


def test_prose_is_not_taken_for_a_table_or_a_batch():
    assert len(texts(article("We screened the\ntitle, abstract, and keywords of each, and\nthen the rest.\n"))) == 1
    assert article("Health news | The Courier\n\nFlu is back in town.").title == "Health news | The Courier"


def test_the_text_goes_on_after_keywords_but_bylines_go():
    found = article(
        f"Tea\n\nA. Author, B. Author\n\nAbstract\n\nIt helps.\n\nKeywords\n\ntea; sleep\n\n{BACKGROUND[0]}\n"
    )
    assert texts(found) == ["It helps.", BACKGROUND[0]]


def test_markdown():
    found = article(
        "<!-- draft -->\nTea\n===\n\n## Results\n\nIt *helps* [a lot](http://example.org/a_(b)).[^1]"
        " So 5*3*2 is a_b_c.\n\n"
        "```\ncode\n```\n\n![A cup](cup.png)\n\n### By age\n\n1. The young slept\n2. The old woke\n\n"
        "> It is 10^6^ times\n> better.\n\n**Figure 1.** Cups a day.\n\n[^1]: An old book.\n"
    )
    assert (found.title, outline(found)) == (
        "Tea",
        [
            ("results", ("Results",), ["It helps a lot.", "So 5*3*2 is a_b_c."]),
            ("results", ("Results", "By age"), ["The young slept", "The old woke", "It is 10⁶ times better."]),
            ("caption", ("Figure 1",), ["Cups a day."]),
        ],
    )


def test_word():
    raised = '<w:vertAlign w:val="superscript"/>'
    found = article(
        docx(
            word_paragraph("Tea and sleep", style="Titel"),
            word_paragraph("Methods", style="berschrift1"),
            word_paragraph(
                "We plated 10",
                word_run("1", raised),
                word_run("2", raised),
                " ce",
                "lls",
                f"<w:del>{word_run(' badly')}</w:del><w:ins>{word_run(' well.')}</w:ins>",
                word_run("3,4", raised),
                "<w:r><w:instrText>ADDIN CITE</w:instrText></w:r>",
            ),
            f"<w:tbl><w:tr><w:tc>{word_paragraph('A cell.')}</w:tc><w:tc/></w:tr></w:tbl>",
            word_paragraph(word_run("Results", "<w:b/>")),
            word_paragraph("They grew."),
            word_paragraph("An old book.", style="Bibliography"),
            styles='<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'
            '<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>',
        )
    )
    assert (found.title, outline(found)) == (
        "Tea and sleep",
        [("methods", ("Methods",), ["We plated 10¹² cells well."]), ("results", ("Results",), ["They grew."])],
    )


def test_a_spreadsheet_is_refused_with_a_remedy():
    assert "CSV" in refusal(zipped({"[Content_Types].xml": "<Types/>", "xl/workbook.xml": "<workbook/>"})).message


def test_a_journals_page():
    found = article(
        "<html><head><title>Tea and sleep | J Tea</title><meta name='citation_title' content='Tea and sleep'>"
        "<meta name='citation_doi' content='10.1000/t1'><meta name='citation_date' content='2021/03/04'></head><body>"
        "<h1>J Tea</h1><nav>Home</nav><article><h1>Tea and sleep</h1><div class='authors'>A. Author</div>"
        "<h2>Abstract</h2><p><b>Aim:</b> To know.</p>"
        f"<h2>Background</h2><p>{BACKGROUND[0][:-1]} [<a href='#ref-1'>1</a>, <a href='#ref-2'>2</a>]."
        f" {BACKGROUND[1]}</p>"
        "<figure><figcaption>Fig. 1</figcaption><p>Cups a day.</p></figure><table><tr><th>A cell.</th></tr></table>"
        f"<h2>Methods</h2><p>{METHODS[0]}</p><h2>References</h2><ol><li>An old book.</li></ol></article></body></html>"
    )
    assert (found.id, found.title, found.source.date) == ("10.1000/t1", "Tea and sleep", "2021-03-04")
    assert outline(found) == [
        ("abstract", ("Abstract", "Aim"), ["To know."]),
        *STUDY,
        ("caption", ("Fig. 1",), ["Cups a day."]),
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("(<a href='/a'>2</a>)", "Tea helped."),
        ("(<a href='/a'>2</a>, <a href='/b'>31</a>)", "Tea helped."),
        ("<a href='/a'>12</a>, <a href='/b'>31</a> and more", "Tea helped 12, 31 and more."),
        ("in equation (<a href='/a'>2</a>)", "Tea helped in equation (2)."),
        ("(<a href='/a'>12</a> cups)", "Tea helped (12 cups)."),
    ],
)
def test_linked_numbers_alone_in_brackets_are_citations(markup, text):
    assert texts(article(f"<html><body><h1>Tea</h1><p>Tea helped {markup}.</p></body></html>")) == [text]


@pytest.mark.parametrize(("title", "warns"), [("α", False), ("Aβ", False), ("Ουρική αρθρίτιδα", True), ("痛风", True)])
def test_a_greek_symbol_is_no_foreign_language(title, warns):
    assert ("not-english" in [each.code for each in article(f'{{"title": "{title}"}}').warnings]) == warns


@pytest.mark.parametrize("paragraphs", [1, 8])
def test_a_story_short_or_long_in_a_layout_table(paragraphs):
    story = [f"{BACKGROUND[0][:-1]} on night {night}." for night in range(paragraphs)]
    found = article(
        "<html><body><table><tr><td><ul><li><a href='/'>Home</a></li></ul></td><td><h1>Tea and sleep</h1>"
        f"<p>{'<p>'.join(story)}<p><a href='/more'>Ten soups for a rainy day</a></td></tr></table>"
        "<footer>All rights reserved.</footer></body></html>"
    )
    assert texts(found) == story


@pytest.mark.parametrize(
    "page",
    ["<title>Just a moment...</title><p>Checking your browser.</p>", "<body><div id='app'></div><script>go()</script>"],
)
def test_a_page_without_its_article(page):
    assert "JavaScript" in refusal(f"<html>{page}</html>").message


def test_deep_html_is_refused():
    assert "MEDGIST_MAX_DEPTH" in refusal("<html><body>" + "<div>" * 300 + "Tea.").message


LEFT = [
    "Tea is drunk in most of the homes of the valley,",
    "and a well-known belief is that it is of some bene-",
    "fit to the sleep of the old. The belief is well-",
]
RIGHT = [
    "known in the towns of the plain as well, but no",
    "trial that we are aware of has put it to the test",
    "in the people who hold to it and who live in the",
]


def furniture(page):
    return printed(72, 40, "Journal of Tea 2021, volume 3", size=8) + printed(300, 760, str(page), size=8)


@pytest.mark.parametrize("drawn", ["by column", "right first", "by row"])
def test_a_pdf_in_two_columns(drawn):
    left, right = printed(72, 160, *LEFT), printed(320, 160, *RIGHT)
    rows = "".join(map("".join, zip(left.splitlines(True), right.splitlines(True), strict=True)))
    columns = {"by column": left + right, "right first": right + left, "by row": rows}[drawn]
    first = (
        furniture(1) + printed(72, 90, "Tea and sleep", size=18) + printed(72, 140, "Background", size=12, bold=True)
    )
    second = (
        furniture(2)
        + printed(72, 100, "Figure 1. Cups of tea in a day.", size=8)
        + printed(72, 140, "valley of North Brook.")
        + printed(72, 170, "Methods", size=12, bold=True)
        + printed(72, 190, "We gave tea to 140 of the adults in the valley.")
        + printed(72, 220, "References", size=12, bold=True)
        + printed(72, 240, "1. An old book on the growing of tea in the hills.", size=8)
    )
    found = article(pdf(first + columns, second))
    assert (found.title, outline(found)) == (
        "Tea and sleep",
        [
            (
                "introduction",
                ("Background",),
                [
                    "Tea is drunk in most of the homes of the valley, and a well-known belief is that it is of some"
                    " benefit to the sleep of the old.",
                    "The belief is well-known in the towns of the plain as well, but no trial that we are aware of has"
                    " put it to the test in the people who hold to it and who live in the valley of North Brook.",
                ],
            ),
            ("methods", ("Methods",), ["We gave tea to 140 of the adults in the valley."]),
            ("caption", ("Figure 1",), ["Cups of tea in a day."]),
        ],
    )


def test_a_double_spaced_manuscript_with_line_numbers():
    lines = textwrap.wrap(" ".join(BACKGROUND + METHODS), 50)
    numbered = "".join(
        printed(40, 100 + 24 * number, str(number + 1)) + printed(72, 100 + 24 * number, line)
        for number, line in enumerate(lines)
    )
    assert texts(article(pdf(numbered))) == BACKGROUND + METHODS


def test_superscripts_in_a_pdf():
    line = "BT /R 10 Tf 72 600 Td (We plated 10) Tj /R 6 Tf 4 Ts (6) Tj"
    line += " /R 10 Tf 0 Ts ( of the cells.) Tj /R 6 Tf 4 Ts (2,3) Tj ET"
    assert texts(article(pdf(line))) == ["We plated 10⁶ of the cells."]


def test_a_scan_and_a_broken_pdf_say_so():
    picture = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
    assert "scan" in refusal(pdf(picture)).message
    assert "scan" in refusal(pdf(picture + printed(72, 770, "Downloaded on 4 March"))).message
    assert "truncated" in refusal(pdf(printed(72, 100, *LEFT))[:200]).message
