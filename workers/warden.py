"""Watches the working processes. It stops one that is past a limit, and holds each death against its job."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import psutil

from medgist.shared.errors import MedgistError
from medgist.workers.canvas import Canvas
from medgist.workers.ledger import OUTAGES
from medgist.workers.ledger.records import RetryReason
from medgist.workers.logs import about_job
from medgist.workers.settings import QueueSettings
from medgist.workers.slots import Activity, Slot

log = logging.getLogger(__name__)

_LONGEST_GAP_SECONDS = 1.0  # a longer gap means that the worker was frozen, which is not the job's fault
_REDIS_ALLOWANCE_SECONDS = 120


@dataclass
class _Child:
    process: psutil.Process
    activity: Activity | None = None
    seconds: float = 0  # in that activity
    verdict: tuple[Activity, RetryReason] | None = None  # why we killed it


class Warden:
    def __init__(self, slots: Sequence[Slot], canvas: Canvas, settings: QueueSettings) -> None:
        self._slots = slots
        self._canvas = canvas
        self._settings = settings
        self._children: dict[Slot, _Child] = {}
        self._looked = time.monotonic()

    def tick(self) -> None:
        before, self._looked = self._looked, time.monotonic()
        for slot in self._slots:
            if slot.pid:
                try:
                    self._look_at(slot, min(self._looked - before, _LONGEST_GAP_SECONDS))
                except psutil.NoSuchProcess:
                    self._bury(slot)

    def _look_at(self, slot: Slot, passed: float) -> None:
        if slot not in self._children:
            self._children[slot] = _Child(psutil.Process(slot.pid))
        child = self._children[slot]
        memory = child.process.memory_info()
        if not memory.rss:  # a zombie
            raise psutil.NoSuchProcess(slot.pid)
        activity = slot.activity
        child.seconds = child.seconds + passed if activity == child.activity else 0
        child.activity = activity
        if activity is None or child.verdict:
            return
        allowance = 0 if activity.computing else _REDIS_ALLOWANCE_SECONDS
        if child.seconds > self._settings.stage_timeout_seconds + allowance:
            child.verdict = activity, "timeout"
        # The mapped models are not its own. Only Linux tells them apart.
        elif memory.rss - getattr(memory, "shared", 0) > self._settings.max_memory_bytes:
            child.verdict = activity, "memory"
        if child.verdict:
            child.process.kill()

    def _bury(self, slot: Slot) -> None:
        child = self._children.pop(slot, None)
        activity = slot.activity
        reason: RetryReason = "memory" if slot.out_of_memory else "crashed"
        slot.release()
        if child and child.verdict:
            activity, reason = child.verdict
        if activity:
            error = self._error(activity, reason)
            # In an outage the strike is not counted, and the job starts again when its lease runs out.
            with about_job(activity.ticket.id), suppress(*OUTAGES):
                log.warning("lost a working process: %s", error)
                self._canvas.launch(self._canvas.ledger.strike(activity.ticket, reason, error))

    def _error(self, activity: Activity, reason: RetryReason) -> MedgistError:
        where = f"{activity.name}: the stage {activity.stage}"
        if reason == "timeout":
            limit = f"the time limit of {self._settings.stage_timeout_seconds:g} s"
            return MedgistError("timeout", f"{where} ran past {limit}; raise MEDGIST_STAGE_TIMEOUT_SECONDS")
        if reason == "memory":
            limit = f"the memory cap of {self._settings.max_memory_bytes:,} bytes"
            return MedgistError("too-large", f"{where} exhausted {limit}; raise MEDGIST_MAX_MEMORY_BYTES")
        return MedgistError(
            "crashed", f"{where} crashed its process; unless that was killed from outside, please report the article"
        )
