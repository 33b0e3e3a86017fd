import pytest
from hypothesis import given
from hypothesis import strategies as st

from medgist.shared.article import Article, Section, Sentence, Source
from medgist.shared.vectors import ACRONYM, NUMBER, STOP
from medgist.shared.words import stem, stem_hash, tokenize
from medgist.shared.words.keys import key_of, pieces_of
from medgist.tasks.vectorize import vectorize


def article_of(*texts, title="", kind="untitled"):
    sentences = tuple(Sentence(f"1.1.{number}", text, 1) for number, text in enumerate(texts, 1))
    return Article("a", title, (Section(kind, (), sentences),), Source("a", ""))


@pytest.fixture
def names(vocabulary):
    """The names of the concepts in the last sentence, or in another row."""

    def find(*texts, row=None, **parts):
        mentions = vectorize(article_of(*texts, **parts), vocabulary).mentions
        concepts = mentions.concepts[mentions.rows == (len(texts) if row is None else row)]
        return [vocabulary.name(concept) for concept in concepts]

    return find


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("kidney stones", "Kidney Calculi"),
        ("hip fracture", "Hip Fractures"),
        ("biopsies", "Biopsy"),
        ("Crohn’s disease", "Crohn Disease"),
        ("Sjögren's syndrome", "Sjogren's Syndrome"),
        ("Guillain–Barré syndrome", "Guillain-Barre Syndrome"),
        ("non‑small‑cell lung cancer", "Carcinoma, Non-Small-Cell Lung"),
        ("nonsmall cell lung cancer", "Carcinoma, Non-Small-Cell Lung"),
        ("post-menopause", "Postmenopause"),
        ("IL6", "Interleukin-6"),
        ("IL-1β", "Interleukin-1beta"),
        ("TNFα", "Tumor Necrosis Factor-alpha"),
        ("TNFalpha", "Tumor Necrosis Factor-alpha"),
        ("NF-κB", "NF-kappa B"),
        ("β-carotene", "beta Carotene"),
        ("haemorrhage", "Hemorrhage"),
        ("diarrhoea", "Diarrhea"),
        ("dyspnoea", "Dyspnea"),
        ("oedema", "Edema"),
        ("leukaemia", "Leukemia"),
        ("brain tumours", "Brain Neoplasms"),
        ("immunisation", "Immunization"),
        ("dietary fibre", "Dietary Fiber"),
        ("magnesium sulphate", "Magnesium Sulfate"),
        ("Anemia, Sickle Cell", "Anemia, Sickle Cell"),
        ("sickle cell anaemia", "Anemia, Sickle Cell"),
        ("diabetes mellitus type 2", "Diabetes Mellitus, Type 2"),
        ("E. coli", "Escherichia coli"),
        ("S. aureus", "Staphylococcus aureus"),
        ("St. Louis encephalitis", "Encephalitis, St. Louis"),
        ("AIDS", "Acquired Immunodeficiency Syndrome"),
        ("hearing aids", "Hearing Aids"),
        ("NSAIDs", "Anti-Inflammatory Agents, Non-Steroidal"),
        ("Covid-19", "COVID-19"),
        ("vitamin A", "Vitamin A"),
        ("Tylenol", "Acetaminophen"),
        ("rofecoxib", "rofecoxib"),
        ("BRAF", "BRAF protein, human"),
    ],
)
def test_a_term_matches_however_it_is_written(names, text, name):
    assert names(f"They saw {text} there.") == [name]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Sleep aids recovery.", "Acquired Immunodeficiency Syndrome"),
        ("High blood pressure can lead to stroke.", "Lead"),
        ("She took the lead in the study.", "Lead"),
        ("Take one vitamin a day.", "Vitamin A"),
        ("Those who came were seen.", "World Health Organization"),
        ("We took blood, pressure being stable.", "Blood Pressure"),
        ("They had hypertension, pulmonary embolism or both.", "Hypertension, Pulmonary"),
        ("The genetic cause is unknown.", "Genetics"),
        ("Cells were examined by FISH.", "Fishes"),
        ("One strain grew.", "Sprains and Strains"),
    ],
)
def test_everyday_words_are_not_concepts(names, text, name):
    assert name not in names(text)


def test_the_metal_is_found_in_its_company(names):
    assert "Lead" in names("Lead and cadmium were measured.")


def test_a_term_does_not_span_sentences(names):
    assert names("They drew blood", "pressure was low", row=1) == ["Blood"]


def test_the_longest_match_wins_and_the_rest_is_nested(vocabulary):
    vectors = vectorize(article_of("Lung cancer kills."), vocabulary)
    assert [vocabulary.name(concept) for concept in vectors.mentions.concepts] == ["Lung Neoplasms"]
    assert [vocabulary.name(concept) for concept in vectors.nested.concepts] == ["Lung", "Neoplasms"]


def test_a_supplementary_concept_has_its_own_identifier(vocabulary):
    assert vocabulary.ui(vocabulary.find("rofecoxib")) == "C116926"


@pytest.mark.parametrize(
    ("definition", "use", "expected"),
    [
        ("Some had mitral stenosis (MS).", "MS was severe.", ["Mitral Valve Stenosis"]),
        ("Some had MS (mitral stenosis).", "MS was severe.", ["Mitral Valve Stenosis"]),
        ("Some had mitral stenosis (MS; n = 4).", "It took 40 ms.", []),
        ("We grew dendritic cells (DCs).", "One DC was left.", ["Dendritic Cells"]),
        ("We used the parent company rate (PCR).", "PCR rose.", ["Parents"]),
        ("It is an alternative level scheme (ALS).", "ALS was new.", []),
        ("We gave interleukin 35 (IL-35) or insulin (INS).", "INS was better.", ["Insulin"]),
        ("They had human immunodeficiency virus (HIV).", "HIV infections rose.", ["HIV Infections"]),
        ("Asthma was reported by others (AB et al., 2020).", "AB was wrong.", []),
    ],
)
def test_a_defined_abbreviation_stands_for_its_long_form(names, definition, use, expected):
    assert names(definition, use) == expected


def test_an_abbreviation_holds_from_its_latest_definition(names):
    texts = ["MS came first.", "Mitral stenosis (MS).", "MS again.", "Multiple sclerosis (MS).", "MS at last."]
    found = [names(*texts, row=row) for row in (1, 3, 5)]
    assert found == [[], ["Mitral Valve Stenosis"], ["Multiple Sclerosis"]]


def test_the_abstract_defines_the_title(names):
    assert names("Mitral stenosis (MS) is rare.", title="On MS", kind="abstract", row=0) == ["Mitral Valve Stenosis"]


def test_a_title_in_capitals_is_read_as_words(names):
    found = names("None.", title="HEARING AIDS FOR RATS WHO HAVE HIV", row=0)
    assert found == ["Hearing Aids", "Rats", "HIV"]


def test_tokens_and_their_shapes(vocabulary):
    text = "The fMRI scans (n = 12) were anti-tumour."
    vectors = vectorize(article_of(text), vocabulary)
    assert tokenize(text) == ["The", "fMRI", "scans", "n", "12", "were", "anti", "tumour"]
    assert vectors.stem_hashes[vectors.tokens][2::5].tolist() == [stem_hash("scan"), stem_hash("tumor")]
    assert (vectors.shapes & (STOP | NUMBER | ACRONYM)).tolist() == [STOP, ACRONYM, 0, 0, NUMBER, STOP, 0, 0]


@given(st.lists(st.text(st.sampled_from("aAMS1 -/(),.;'βé—\n²") | st.characters(codec="utf-8")), max_size=4))
def test_any_text_gives_consistent_arrays(vocabulary, texts):
    vectors = vectorize(article_of("Mitral stenosis (MS).", *texts), vocabulary)
    assert vectors.row_lengths.tolist() == [0, 3, *(len(tokenize(text)) for text in texts)]
    for mentions in (vectors.mentions, vectors.nested):
        assert (vectors.row_starts[mentions.rows] <= mentions.starts).all()
        assert (mentions.ends <= vectors.row_starts[mentions.rows + 1]).all()


def test_the_hashes_in_stored_formats_never_change():
    """Vocabularies, models and citation indexes hold these: a change needs new format versions."""
    words = ["Tumours", "analyses", "generalisation", "TNFα", "children", "0.05"]
    assert [stem(word) for word in words] == ["tumor", "analyz", "general", "tnfalpha", "child", "0.05"]
    assert stem_hash("patients") == 0xFC247BB48B78F0E
    assert key_of(pieces_of("nonhaemolytic"))[0] == 0x8AB1C6C3CE4616DE


@pytest.mark.parametrize(
    ("name", "idiom", "literal"),
    [
        ("Hand", "On the other hand, it grew.", "The hand swelled."),
        ("Light", "In light of that, it sheds light.", "Light kills it."),
        ("Face", "We face a crisis.", "The face swelled."),
        ("Head", "She is head of the unit.", "The head swelled."),
    ],
)
def test_a_figure_of_speech_is_no_concept(name, idiom, literal, names):
    assert name not in names(idiom)
    assert name in names(literal)
