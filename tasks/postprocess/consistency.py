"""Rules between the headings of one article."""

import numpy as np
from msgspec.structs import replace

from medgist.tasks.index.cues import Rules
from medgist.tasks.index.cues.tags import ANIMALS, HUMANS, IMPLIES, PREGNANCY
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.records import SOURCES, Candidates
from medgist.tasks.index.terms import two_above
from medgist.tasks.postprocess.filters import Filter

# Indexers do give a heading beside its child when the article treats both. A score above this says that it does.
STANDS_ALONE = 0.5
_BY_RULE = 1 << SOURCES.index("rules")


def with_implied(candidates: Candidates, rules: Rules) -> Candidates:
    """A check tag scores at least as high as any heading that implies it.

    A strain implies its species, a species Animals, an age group Humans, and Pregnancy Female and one of those two.
    """
    headings = candidates.headings.tolist()
    scores = dict(zip(headings, candidates.scores.tolist(), strict=True))
    raised = set()

    def imply(heading: int | None, tag: int | None) -> None:
        if heading in scores and tag is not None and scores[heading] > scores.get(tag, 0):
            scores[tag] = scores[heading]
            raised.add(tag)

    species = rules.species[candidates.headings]
    for place in (species >= 0).nonzero()[0].tolist():
        imply(headings[place], int(species[place]))
    for ui, implied in IMPLIES.items():
        imply(rules.tag.get(ui), rules.tag.get(implied))
    subjects = [rules.tag[ui] for ui in (HUMANS, ANIMALS) if ui in rules.tag]
    imply(rules.tag.get(PREGNANCY), max(subjects, key=lambda tag: scores.get(tag, 0), default=None))
    if not raised:
        return candidates
    added = (0, len(scores) - len(headings))
    by_rule = np.array([_BY_RULE * (heading in raised) for heading in scores], np.uint8)
    return replace(
        candidates,
        headings=np.array(list(scores), np.int32),
        scores=np.array(list(scores.values()), np.float32),
        major=np.pad(candidates.major, added),
        sources=np.pad(candidates.sources, added) | by_rule,
    )


def prefer_specific(candidates: Candidates, wanted: Filter, indexer: Indexer) -> Candidates:
    """Do not recommend a heading beside a child or grandchild that outscores it. Check tags and places are exempt."""
    headings, scores = candidates.headings, candidates.scores
    recommended = ((scores >= candidates.cut) & wanted.allowed[headings]).nonzero()[0]
    places = dict(zip(headings[recommended].tolist(), recommended.tolist(), strict=True))
    children, parents = two_above(headings[recommended], indexer.vocabulary)
    lowered = scores.copy()
    for child, parent in zip(recommended[children].tolist(), parents.tolist(), strict=True):
        if parent in places and not indexer.rules.is_tag[parent] and not indexer.rules.is_place[parent]:
            score = scores[places[parent]]
            if score < min(scores[child], STANDS_ALONE):
                lowered[places[parent]] = candidates.cut * 0.99
    return replace(candidates, scores=lowered)
