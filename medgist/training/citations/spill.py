"""Arrays larger than memory: written piece by piece, or dealt into buckets and read back a bucket at a time."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.lib import format as npy
from numpy.typing import DTypeLike

from medgist.shared.arrays import Array


class GrowingArray:
    """A `.npy` file that is whole after every `append`. numpy pads the header so that the length can grow."""

    def __init__(self, path: Path, dtype: DTypeLike) -> None:
        self._path = path
        self._dtype = np.dtype(dtype)
        self.length = 0
        np.save(path, np.empty(0, dtype))

    def append(self, values: Array) -> None:
        self.length += len(values)
        with self._path.open("r+b") as file:
            header = {"descr": npy.dtype_to_descr(self._dtype), "fortran_order": False, "shape": (self.length,)}
            npy.write_array_header_1_0(file, header)
            file.seek(0, 2)
            file.write(values.astype(self._dtype, copy=False).tobytes())


class Buckets:
    """Records dealt into numbered files. Within a bucket they keep the order in which they were added."""

    def __init__(self, folder: Path, dtype: DTypeLike) -> None:
        self._folder = folder
        self._dtype = np.dtype(dtype)
        self._used: set[int] = set()
        folder.mkdir()

    def add(self, records: Array, buckets: Array) -> None:
        buckets = buckets.astype(np.uint16)
        sizes = np.bincount(buckets)
        pieces = np.split(records[np.argsort(buckets, kind="stable")], np.cumsum(sizes))
        for bucket in np.flatnonzero(sizes).tolist():
            self._used.add(bucket)
            with (self._folder / str(bucket)).open("ab") as file:
                file.write(pieces[bucket].tobytes())

    def drain(self, piece: int) -> Iterator[Iterator[Array]]:
        """Each bucket, by rising number, in pieces of so many records. A bucket is deleted once it is read."""
        for bucket in sorted(self._used):
            yield self._pieces(self._folder / str(bucket), piece)

    def _pieces(self, path: Path, piece: int) -> Iterator[Array]:
        with path.open("rb") as file:
            while content := file.read(piece * self._dtype.itemsize):
                yield np.frombuffer(content, self._dtype)
        path.unlink()
