"""How plainly a text names a heading. The model knows how often indexers give each heading at each standing."""

from collections.abc import Mapping

import numpy as np

from medgist.shared.arrays import Array

ABSENT, SCATTERED, NARROWER, MAPPED, NESTED, ONCE, REPEATED, IN_TITLE_TERM, IN_TITLE = range(9)
# For a heading that the opening does not name.
BODY_ONCE, BODY_SOMETIMES, BODY_OFTEN = range(9, 12)
STANDINGS = 12
WHOLE_NAME = 0.97


def opening_standings(signals: Mapping[str, Array]) -> Array:
    """From the concept path's signals for the opening, each as a value for every candidate."""
    standings = (signals["name_share"] > WHOLE_NAME).astype(np.intp)
    standings[signals["narrower"] > 0] = NARROWER
    standings[signals["mapped"] > 0] = MAPPED
    standings[signals["nested"] > 0] = NESTED
    standings[signals["count"] > 0] = ONCE
    standings[signals["count"] > 1] = REPEATED
    standings[signals["title_nested"] + signals["title_mapped"] > 0] = IN_TITLE_TERM
    standings[signals["title"] > 0] = IN_TITLE
    return standings


def body_standings(counts: Array, in_opening: Array) -> Array:
    standings = BODY_ONCE + (counts > 1) + (counts > 4).astype(np.intp)
    return np.where((counts > 0) & (in_opening < ONCE), standings, ABSENT)
