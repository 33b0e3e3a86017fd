"""Invented articles for the chaos run and the soak. They say nothing true, but they take every stage's real path."""

import json
import random
from xml.sax.saxutils import escape

_DRUGS = ("aspirin", "metformin", "warfarin", "insulin", "ibuprofen", "vitamin D", "amoxicillin", "caffeine")
_DISEASES = ("asthma", "stroke", "hypertension", "malaria", "obesity", "pneumonia", "migraine", "osteoporosis")
_SUBJECTS = ("children", "pregnant women", "older men", "mice", "adolescents", "rats")
_PLACES = ("Kenya", "Brazil", "Japan", "Norway", "Canada")
_MEASURES = ("blood pressure", "body weight", "mortality", "quality of life", "blood glucose", "sleep")
_SENTENCES = (
    "We gave {drug} to {number} {subjects} with {disease} in {place}.",
    "After {number} weeks, {measure} was lower with {drug} than with placebo.",
    "The risk of {disease} rose by {number}% among {subjects} of cohort {code}.",
    "Changes in {measure} did not predict {disease} at site {code}.",
    "These findings suggest that {drug} may protect {subjects} from {disease}.",
    "Nurses in {place} recorded {measure} on {number} days.",
)
_SECTIONS = ("Introduction", "Methods", "Results", "Discussion", "Conclusions")


def abstract(dice: random.Random) -> bytes:
    """One JSON record, on one line."""
    meta = {"weight": dice.random(), "serial": dice.getrandbits(63)}
    return json.dumps({"title": _title(dice), "abstract": _paragraph(dice, 5), "meta": meta}).encode()


def full_text(dice: random.Random, paragraphs: int = 2) -> bytes:
    """JATS, with that many paragraphs, of about 300 bytes, in each of five sections."""

    def some(count: int) -> str:
        return "".join(f"<p>{escape(_paragraph(dice, 5))}</p>" for _ in range(count))

    body = "".join(f"<sec><title>{name}</title>{some(paragraphs)}</sec>" for name in _SECTIONS)
    title = f"<title-group><article-title>{_title(dice)}</article-title></title-group>"
    front = f"<front><article-meta>{title}<abstract>{some(1)}</abstract></article-meta></front>"
    return f"<article>{front}<body>{body}</body></article>".encode()


def _title(dice: random.Random) -> str:
    return f"{dice.choice(_DRUGS).capitalize()} for {dice.choice(_DISEASES)} in {dice.choice(_SUBJECTS)}"


def _paragraph(dice: random.Random, sentences: int) -> str:
    return " ".join(
        dice.choice(_SENTENCES).format(
            drug=dice.choice(_DRUGS),
            disease=dice.choice(_DISEASES),
            subjects=dice.choice(_SUBJECTS),
            place=dice.choice(_PLACES),
            measure=dice.choice(_MEASURES),
            number=dice.randint(2, 99),
            code=f"K{dice.getrandbits(24):X}",  # a new word each time, as in real text: caches must stay bounded
        )
        for _ in range(sentences)
    )
