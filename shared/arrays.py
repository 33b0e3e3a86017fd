"""The array type of signatures and stored records."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]


def spans(starts: Array, rows: Array) -> tuple[Array, Array]:
    """For every entry of the given rows of a ragged array: its row's place in `rows`, and its own position."""
    ends = starts[1:].take(rows).astype(np.intp)
    lengths = ends - starts.take(rows)
    owners = np.arange(len(rows)).repeat(lengths)
    return owners, np.arange(len(owners)) + (ends - lengths.cumsum()).take(owners)
