"""The terms on which summaries are made and scored."""

from dataclasses import dataclass, replace

import numpy as np

from medgist.evaluation.summaries.rouge import rouge
from medgist.shared.options import Options
from medgist.tasks.assemble import select
from medgist.tasks.assemble.length import DEFAULT_RATIO, DEFAULT_WORDS
from medgist.tasks.rank import Ranking
from medgist.tasks.rank.model import SummarizerModel
from medgist.training.summarizer.bagging import PAPER_RATIOS
from medgist.training.summarizer.examples import Example

_PAPER_WORDS = (100, 150)


@dataclass(frozen=True)
class Condition:
    title: str
    options: Options  # its length and redundancy count here
    by_sentences: bool = True  # precision and recall
    by_rouge: bool = True
    cut: int | None = None  # fill the summary to so many words; then cut it, and the references, there
    first_reference: bool = False

    def measure(self, example: Example, ranking: Ranking, model: SummarizerModel) -> dict[str, float]:
        sentences = example.article.sentences
        chosen = select(example.article, example.vectors, ranking, self.options, model)
        if self.cut:
            words = np.cumsum([len(sentences[position].text.split()) for position in chosen])
            chosen = chosen[: np.searchsorted(words, self.cut) + 1]
        count = 1 if self.first_reference else None
        extracts = example.extracts[:count]
        measures = {}
        if self.by_sentences:
            hits = np.array([len(set(chosen) & set(extract)) for extract in extracts])
            measures["precision"] = float(hits.mean() / len(chosen))
            measures["recall"] = float(np.mean(hits / [len(set(extract)) for extract in extracts]))
        if self.by_rouge:
            summary, *quoted = (" ".join(sentences[n].text for n in sorted(set(each))) for each in (chosen, *extracts))
            references = example.article.labels.references[:count] or quoted
            measures |= {name: overlap.f for name, overlap in rouge(summary, references, self.cut).items()}
        return measures


def given_condition(options: Options, first_reference: bool) -> Condition:
    limits = (
        f"{options.sentences} sentences" if options.sentences else "",
        f"{options.ratio * 100:g}% of the sentences" if options.ratio is not None else "",
        f"at least {options.min_sentences}" if options.min_sentences else "",
        f"{options.words} words at most" if options.words else "",
    )
    title = ", ".join(filter(None, limits)) or f"{DEFAULT_RATIO:.0%} of the sentences, {DEFAULT_WORDS} words at most"
    return Condition(title, options, first_reference=first_reference)


def paper_conditions(options: Options, first_reference: bool) -> list[Condition]:
    """Those of Sarkar, Nasipuri and Ghose: precision and recall at two ratios, and ROUGE at two lengths."""
    ratios = (given_condition(replace(options, ratio=ratio), first_reference) for ratio in PAPER_RATIOS)
    lengths = (
        Condition(f"The first {cut} words", replace(options, sentences=cut), False, True, cut, first_reference)
        for cut in _PAPER_WORDS
    )
    return [*(replace(condition, by_rouge=False) for condition in ratios), *lengths]
