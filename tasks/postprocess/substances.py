"""The supplementary concepts that an article is about."""

import numpy as np

from medgist.shared.result import Substance
from medgist.shared.vectors import SYMBOL_MATCH, Vectors
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index.cues.tags import HUMANS
from medgist.tasks.index.records import ZONES, Candidates, Signal
from medgist.tasks.postprocess.evidence import Evidence
from medgist.tasks.postprocess.filters import Filter

MOST_SUBSTANCES = 10
# A mention's worth. Methods name every buffer and stain, so those alone never make a substance.
_WORTH = {"opening": 2, "introduction": 0.25, "methods": 0, "results": 0.25, "discussion": 0.5, "captions": 0.25}
TITLE_WORTH = 4
ENOUGH = 4
ENOUGH_WITH_HEADING = 2  # if one of its mapped headings is recommended

_WORTH_BY_ZONE = np.array([*(_WORTH[zone] for zone in ZONES), 0], np.float32)


def find_substances(
    vectors: Vectors, candidates: Candidates, evidence: Evidence, wanted: Filter, vocabulary: Vocabulary
) -> tuple[Substance, ...]:
    """The most prominent first."""
    mentions = vectors.mentions.where(vectors.mentions.concepts >= vocabulary.descriptor_count)
    worth = np.where(mentions.rows == 0, TITLE_WORTH, _WORTH_BY_ZONE[candidates.cues.zones[mentions.rows]])
    prominence = Signal.reduced(mentions.concepts, worth)
    prominence = prominence.where(prominence.values >= ENOUGH_WITH_HEADING).best(len(prominence.values))
    recommended = candidates.headings[candidates.scores >= candidates.cut].tolist()
    # A gene symbol is taken for the human protein, which is a guess.
    certain = set(mentions.concepts[mentions.qualities > SYMBOL_MATCH].tolist())
    about_people = any(vocabulary.ui(heading) == HUMANS for heading in recommended)
    chosen = []
    for concept, value in zip(prominence.headings.tolist(), prominence.values.tolist(), strict=True):
        mapped = vocabulary.mapped[concept]
        is_prominent = value >= ENOUGH or not set(mapped.tolist()).isdisjoint(recommended)
        is_wanted = concept not in wanted.blocked and (
            wanted.in_trees[mapped].any() if len(mapped) else not wanted.narrows
        )
        if is_prominent and is_wanted and (concept in certain or about_people):
            chosen.append(concept)
    return tuple(
        Substance(vocabulary.ui(concept), vocabulary.name(concept), evidence.naming(concept))
        for concept in chosen[:MOST_SUBSTANCES]
    )
