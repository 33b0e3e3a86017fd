import pytest
from hypothesis import given
from hypothesis import strategies as st

from medgist.tasks.extract.prose.cleaning import clean
from medgist.tasks.extract.prose.headings import heading_class
from medgist.tasks.extract.prose.sentences import portions, split_sentences
from support.documents import article, jsonl, outline, texts

BOUNDARIES = [
    "We grew E. coli and Pseudomonas sp. PA14.|Both died.",
    "Oak et al. found none.|Elm et al. (2020) agreed.|See Oak et al.|The rest is new.",
    "It rose (Fig. 2; Figs. S3 and 4).|Fig. 5 shows why.",
    "The dose was 2.5 mg/kg.|25 mice died.|mRNA fell.|p53 rose.",
    "They had hepatitis B.|Fever was rare.",
    "It was a gift of J. R. Oak and Dr. Elm, Ph.D., of St. Louis.",
    "It was kept at 4 °C.|Samples were spun for 2 h.|Plasma was frozen.",
    "We gave 5 mg i.v.|Blood was drawn at 5 p.m. on Jan. 3.",
    "The U.S. Army paid.|It is sold in the U.S.|The price is low.",
    '"It works."|Then she left.|"Why?" he asked.|Nobody knew!',
    "No. 5 was lost.|The answer was no.|Nobody came.",
    "1. Wash the hands.|2. Dry them.",
    "Cells were stained.|(A) Wild type.|(B) Mutant.",
    "We bought it (Acme Inc., Mo. USA) in bulk.|It kept well.",
    "Tea vs. Coffee was the trial, i.e. A against B.",
    "They lost body mass.|Appetite was normal.",
]
WORDS = ["E.", "coli", "al.", "Fig.", "2.", "The", "(a.", "B).", "Why?", '"No."', "…", ".", "i.v.", "Tea", "patients."]


@pytest.mark.parametrize("marked", BOUNDARIES)
def test_boundaries(marked):
    assert split_sentences(marked.replace("|", " ")) == marked.split("|")


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=30))
def test_splitting_loses_and_invents_nothing(words):
    text = " ".join(" ".join(words).split())
    sentences = split_sentences(text)
    assert " ".join(sentences) == text
    assert all(sentences)


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=40))
def test_an_article_keeps_every_word_of_its_paragraph(words):
    text = " ".join(["Tea", *words, "ends."])
    found = " ".join(texts(article(jsonl({"title": "A title", "text": text}))))
    assert list(filter(str.isalnum, found)) == list(filter(str.isalnum, text))


@pytest.mark.parametrize("unit", ["Tea helped patients. ", "word ", "x"])
def test_a_huge_paragraph_comes_in_bounded_portions(unit):
    text = unit * (200_000 // len(unit))
    assert "".join(portions(text)) == text
    assert max(map(len, portions(text))) <= 50_000


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("It helps [1], [3–5] and lasts [2; 7].", "It helps and lasts."),
        ("It helps.12,13 It lasts.⁴ It is cheap. ⁵", "It helps. It lasts. It is cheap."),
        ("Oak et al.12 found it in 2019 [3,4].", "Oak et al. found it in 2019."),
        ("The trial ended.Nobody was hurt.", "The trial ended. Nobody was hurt."),
        ("A ﬁne\u00a0co\u00adhort \x1b[32mhere\x1b[0m.", "A fine cohort here."),
    ],
)
def test_cleaning(written, plain):
    assert clean(written) == plain


@pytest.mark.parametrize(
    "text",
    [
        "Median age was 45 [32-60] years (IQR [3, 9]).",
        "We gave [3H]thymidine, [1,2,4]triazole and ¹⁴C in [0, 1].",
        "See Fig.2 For 10⁶ cells, 1,200 men and pH 7.4 Tris.",
    ],
)
def test_numbers_that_are_no_citations_stay(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("2. Materials & Methods", "methods"),
        ("Patients and methods", "methods"),
        ("Experimental Procedures", "methods"),
        ("III. RESULTS AND DISCUSSION", "results-discussion"),
        ("1 | Background", "introduction"),
        ("Case presentation", "case"),
        ("Case definition", None),
        ("Summary and conclusions", "conclusions"),
        ("Vaccine technologies", None),
    ],
)
def test_heading_classes(heading, kind):
    assert heading_class(heading) == kind


@pytest.mark.parametrize(
    "abstract",
    [
        "Background: Tea is old. Methods: We asked: who sleeps? Results: All did. © 2020 A Press.",
        "<h4>Background</h4>Tea is old.<h4>Methods</h4>We asked: who sleeps?<h4>Results</h4>All did.",
        "Background Tea is old. Methods We asked: who sleeps? Results All did.",
    ],
)
def test_an_abstracts_labels_go_into_the_path(abstract):
    assert outline(article(jsonl({"abstract": abstract}))) == [
        ("abstract", ("Abstract", "Background"), ["Tea is old."]),
        ("abstract", ("Abstract", "Methods"), ["We asked: who sleeps?"]),
        ("abstract", ("Abstract", "Results"), ["All did."]),
    ]


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("La anemia es frecuente en los niños de la montaña.", ["not-english"]),
        ("Die Kinder wurden mit Eisen und Folsäure behandelt.", ["not-english"]),
        ("Анемия часто встречается у детей.", ["not-english"]),
        ("贫血在儿童中很常见。", ["not-english"]),
        ("De novo TNF-α synthesis in vivo.", []),
    ],
)
def test_language(text, codes):
    assert [warning.code for warning in article(text).warnings] == codes
