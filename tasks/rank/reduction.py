"""The singular value decomposition behind LSA."""

import numpy as np

from medgist.shared.arrays import Array
from medgist.tasks.vectorize.counts import Counts

# An exact decomposition takes cubic time: about a second at this size, some 1,500 sentences.
EXACT_CELLS = 8_000_000
APPROXIMATE_DIMENSIONS = 300
_OVERSAMPLING = 20
_POWER_ITERATIONS = 3
_TOLERANCE = 1e-10  # relative to the largest squared singular value


def reduce_rows(matrix: Counts, dimensions: int) -> Array:
    """U′Σ′ of the matrix UΣVᵀ, strongest dimension first. Its rows have the cosines of those of U′Σ′V′ᵀ.

    It keeps `dimensions` singular values, but fewer than the rank, and at least one.
    """
    if not (matrix.values > _TOLERANCE).any():
        return np.zeros((matrix.row_count, 1))
    if matrix.row_count * matrix.term_count <= EXACT_CELLS:
        dense = np.zeros((matrix.row_count, matrix.term_count))
        dense[matrix.rows, matrix.terms] = matrix.values
    else:
        dense = _strongest_part(matrix)
        dimensions = min(dimensions, APPROXIMATE_DIMENSIONS)
    # The eigenvectors of the smaller Gram matrix are singular vectors, at a fraction of the cost.
    is_wide = dense.shape[0] <= dense.shape[1]
    squares, vectors = np.linalg.eigh(dense @ dense.T if is_wide else dense.T @ dense)
    squares, vectors = squares[::-1], vectors[:, ::-1]
    kept = _kept_dimensions(squares, dimensions)
    return vectors[:, :kept] * np.sqrt(squares[:kept]) if is_wide else dense @ vectors[:, :kept]


def _kept_dimensions(squares: Array, wanted: int) -> int:
    """Never cut between equal singular values: which of their vectors came first would be an accident."""
    tolerance = _TOLERANCE * squares[0]
    rank = int(np.count_nonzero(squares > tolerance))
    cuts = np.flatnonzero(-np.diff(np.append(squares[:rank], 0)) > tolerance) + 1
    allowed = cuts[cuts <= min(wanted, rank - 1)]
    return int(allowed[-1] if len(allowed) else cuts[0])


def _strongest_part(matrix: Counts) -> Array:
    """The rows in a basis of their strongest directions, by the randomized method of Halko, Martinsson and Tropp."""
    from scipy.sparse import csr_array

    sparse = csr_array((matrix.values, (matrix.rows, matrix.terms)), shape=(matrix.row_count, matrix.term_count))
    width = min(APPROXIMATE_DIMENSIONS + _OVERSAMPLING, matrix.term_count)
    basis = np.random.default_rng(0).standard_normal((matrix.term_count, width))
    for _ in range(_POWER_ITERATIONS):
        basis = np.linalg.qr(sparse.T @ (sparse @ basis)).Q
    return sparse @ basis
