"""Invented articles, and a short way to index them."""

from medgist.shared.article import Article, KnownHeading, Labels, Section, Sentence, Source
from medgist.shared.options import Options
from medgist.tasks.index import divide, index_section, merge
from medgist.tasks.postprocess import postprocess
from medgist.tasks.vectorize import vectorize


def article_of(title, id="a", mesh=(), **sections):
    """Each keyword is a section class with its list of sentences. `mesh` holds names; a leading * marks a major one."""
    built = tuple(
        Section(kind, (), tuple(Sentence(f"{number}.1.{place}", text, 1) for place, text in enumerate(texts, 1)))
        for number, (kind, texts) in enumerate(sections.items(), 1)
    )
    labels = Labels(mesh=tuple(KnownHeading("", name.lstrip("*"), name.startswith("*")) for name in mesh))
    return Article(id, title, built, Source(id, ""), labels=labels)


def index(article, indexer, /, **given):
    options = Options.parse(given)
    vectors = vectorize(article, indexer.vocabulary)
    found = tuple(index_section(part, options, indexer) for part in divide(article, vectors, None, options, indexer))
    return postprocess(article, vectors, merge(article, vectors, found, options, indexer), options, indexer)


def by_name(article, indexer, /, **given):
    return {heading.name: heading for heading in index(article, indexer, **given).headings}


def recommended(article, indexer, /, **given):
    return {heading.name for heading in index(article, indexer, **given).headings if heading.recommended}


TRIAL_TITLE = "Metformin for type 2 diabetes mellitus: a randomized trial"
TRIAL_ABSTRACT = [
    "We tested whether metformin lowers blood glucose in patients with type 2 diabetes mellitus.",
    "In a double-blind trial, 212 patients were given metformin or placebo for one year.",
    "Metformin lowered glycated hemoglobin and body weight.",
]
TRIAL = article_of(
    TRIAL_TITLE,
    abstract=TRIAL_ABSTRACT,
    introduction=["Type 2 diabetes mellitus is common.", "Its cost is rising."],
    methods=[
        "We enrolled men and women aged 45 to 79 years at three clinics in Kenya.",
        "Patients who lived outside Kenya were excluded.",
        "Insulin was measured with a kit (Roche Diagnostics, Mannheim, Germany).",
        "Blots were probed with rabbit anti-mouse antibodies.",
    ],
    results=[
        "Of the patients, 110 were women and 102 were men.",
        "Their mean age was 61 ± 9 years.",
        "Insulin resistance fell with metformin.",
    ],
    caption=["Insulin resistance by month."],
    discussion=["Metformin improved insulin resistance in Kenya.", "Longer trials are needed."],
)
