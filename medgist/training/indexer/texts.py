"""Sub-documents as the rows of a term matrix."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from medgist.tasks.index.records import SubDocument
from medgist.tasks.index.tables import TermWeights
from medgist.tasks.index.terms import KIND_BITS
from medgist.training.indexer.examples import matrix_of

SOURCE_VALUE = 0.25


def choose_terms(parts: Sequence[SubDocument], kinds: Mapping[int, tuple[int, float]]) -> TermWeights:
    """`kinds` gives, for each kind of term, how many of the commonest to keep and a factor on their weight."""
    keys, frequencies = np.unique(np.concatenate([part.terms for part in parts]), return_counts=True)
    factors = np.zeros(len(keys))
    for kind, (most, factor) in kinds.items():
        places = ((keys & KIND_BITS == kind) & (frequencies > 1)).nonzero()[0]
        factors[places[(-frequencies[places]).argsort(kind="stable")[:most]]] = factor
    kept = factors > 0
    idf = np.log((len(parts) + 10) / (frequencies[kept] + 10)) + 0.5
    return TermWeights(keys[kept], (idf * factors[kept]).astype(np.float16))


def term_matrix(parts: Sequence[SubDocument], sources: Sequence[int], terms: TermWeights) -> sparse.csr_array:
    """After the terms' columns comes one for each untypical source."""
    weighed = [terms.weigh(part.terms, part.term_counts) for part in parts]
    matrix = matrix_of([places for places, _ in weighed], len(terms.keys), [values for _, values in weighed])
    marks = matrix_of([np.array([source]) for source in sources], max(sources) + 1)[:, 1:]
    return sparse.hstack([matrix, marks * np.float32(SOURCE_VALUE)], format="csr")
