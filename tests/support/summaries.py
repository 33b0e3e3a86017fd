"""Articles and corpora for the tests of summaries. All text is invented."""

import random

import numpy as np

from medgist.shared.article import Article, Labels, Section, Sentence, Source
from medgist.shared.options import Options
from medgist.tasks.assemble import assemble
from medgist.tasks.rank import rank
from medgist.tasks.vectorize import vectorize
from medgist.tasks.vectorize.counts import Counts

_TOPICS = ["asthma", "gout", "malaria", "migraine", "obesity", "psoriasis", "sepsis", "anemia"]
_DRUGS = ["aspirin", "metformin", "heparin", "insulin", "warfarin", "morphine"]
_NOUNS = "garden window bridge market harbour valley pencil ladder meadow carpet engine forest island kettle".split()


def article_of(*sections, title="", labels=Labels()):  # noqa: B008
    """Each section is a list of sentences, or a pair of its class and that list."""
    built = []
    for number, section in enumerate(sections, start=1):
        kind, texts = section if isinstance(section, tuple) else ("untitled", section)
        sentences = tuple(Sentence(f"{number}.1.{n}", text, 1) for n, text in enumerate(texts, start=1))
        built.append(Section(kind, (), sentences))
    return Article("a", title, tuple(built), Source("a.txt", ""), labels=labels)


def summary_of(article, resources, **options):
    options = Options.parse(options)
    vectors = vectorize(article, resources.vocabulary)
    return assemble(
        article, vectors, rank(article, vectors, options, resources.summarizer), options, resources.summarizer
    )


def counts_of(matrix):
    matrix = np.array(matrix, float)
    rows, terms = np.nonzero(matrix)
    return Counts(rows, terms, matrix[rows, terms], *matrix.shape)


def filler(seed, count):
    """Sentences of 6 to 20 words, no two alike."""
    chance = random.Random(seed)
    words = [*_NOUNS, *_TOPICS, *_DRUGS, "the", "of", "and", "near"]
    return [
        f"Visit {seed}x{n} covered {' '.join(chance.choices(words, k=chance.randint(3, 17)))}." for n in range(count)
    ]


def story(seed):
    """A record in which the two sentences that mention a zeppelin, wherever they stand, make the summary."""
    sentences = filler(seed, 12)
    chosen = sorted(random.Random(seed).sample(range(12), 2))
    for position in chosen:
        sentences[position] = sentences[position].replace("covered", "zeppelin covered")
    return {"id": f"s{seed}", "title": "A visit", "sentences": sentences, "extracts": [chosen, chosen]}


def story_with_reference(seed):
    record = story(seed)
    chosen = record.pop("extracts")[0]
    return record | {"references": [" ".join(record["sentences"][n].replace("Visit", "One trip") for n in chosen)]}
