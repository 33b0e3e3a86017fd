"""What each working process is doing, in memory that it shares with the worker's main process.

So a job keeps its lease while a stage is deep in C code, and the job that killed a process is known afterwards.
"""

import mmap
import os
import struct
import time
import zlib
from itertools import count
from typing import NoReturn

import msgspec
from msgspec import Struct

from medgist.workers.ledger.records import Ticket

_OWNER = struct.Struct("q?")  # its process, and whether that ran out of memory
_HEADER = struct.Struct("II")  # the activity's length and checksum: a reader may meet it half written
_SLOT_BYTES = 4096
_NAME_CHARACTERS = 300


class Activity(Struct, frozen=True, array_like=True):
    ticket: Ticket
    name: str  # of the article's file
    stage: str
    computing: bool  # if not, it is talking to Redis, just before or after that stage
    serial: int  # differs for each announcement of a process


class Slot:
    """Make it before the fork. One child writes it, and the main process reads it."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, _SLOT_BYTES)
        self._serials = count()

    @property
    def pid(self) -> int:
        """0 while it has no process."""
        return _OWNER.unpack_from(self._memory)[0]

    @property
    def out_of_memory(self) -> bool:
        return _OWNER.unpack_from(self._memory)[1]

    @property
    def activity(self) -> Activity | None:
        start = _OWNER.size + _HEADER.size
        for _ in range(3):
            length, checksum = _HEADER.unpack_from(self._memory, _OWNER.size)
            data = self._memory[start : start + length]
            if zlib.crc32(data) == checksum:
                return msgspec.msgpack.decode(data, type=Activity) if data else None
        return None

    def claim(self) -> None:
        """In a new child. What its predecessor was doing must be read first."""
        while self.pid:
            time.sleep(0.01)
        _OWNER.pack_into(self._memory, 0, os.getpid(), False)

    def die_of_memory(self) -> NoReturn:
        """After a MemoryError the process cannot be trusted. Its activity stays, to be read."""
        _OWNER.pack_into(self._memory, 0, os.getpid(), True)
        os._exit(1)

    def release(self) -> None:
        self.clear()
        _OWNER.pack_into(self._memory, 0, 0, False)

    def announce(self, ticket: Ticket, name: str, stage: str, computing: bool) -> None:
        activity = Activity(ticket, name[:_NAME_CHARACTERS], stage, computing, next(self._serials))
        self._write(msgspec.msgpack.encode(activity))

    def clear(self) -> None:
        self._write(b"")

    def _write(self, data: bytes) -> None:
        record = _HEADER.pack(len(data), zlib.crc32(data)) + data
        self._memory[_OWNER.size : _OWNER.size + len(record)] = record
