"""Greedy selection for the greatest coverage under a budget (Lin and Bilmes, 2010)."""

import numpy as np

from medgist.tasks.assemble.draft import Draft
from medgist.tasks.rank.ranking import DECIMALS, Coverage
from medgist.tasks.vectorize.counts import sum_by

_COST_EXPONENT = 0.85  # gain is divided by words to this power; at 1, short sentences win too often. Tuned.


def cover(draft: Draft, coverage: Coverage) -> None:
    """Take the candidate with the most gain for its length, again and again, while any gains."""
    positions = coverage.positions
    sizes = np.array([draft.size_of(position) for position in positions.tolist()])
    costs = np.maximum(sizes, 1) ** _COST_EXPONENT
    held = np.zeros(len(coverage.phrases), np.intp)
    is_free = np.ones(len(positions), bool)
    while not draft.is_full:
        gains = coverage.gains.take(coverage.slots + held[coverage.phrases], mode="clip")
        value = np.round((coverage.bases + sum_by(coverage.owners, gains, len(positions))) / costs, DECIMALS)
        value[~is_free | (sizes > draft.words_left) | draft.redundant[positions]] = 0
        best = value.argmax()
        if value[best] <= 0:
            return
        is_free[best] = False
        if not draft.holds(positions[best]):
            draft.take(int(positions[best]))
            np.add.at(held, coverage.phrases[coverage.owners == best], 1)
