"""The pipeline's stages, grouped into steps, and the stored form of what one step hands to another.

A task costs about as much as a stage, so consecutive stages share one. A stage that fans out is a step of its own:
its input and its output are stored in slices, one for each member of the chord.

Spreading a job over processes shortens its wait while some are idle. Under a backlog none is, and the spreading
would cost a third of the throughput; so then an article of ordinary length takes all its stages in one step.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any

from medgist.shared import codec
from medgist.tasks.pipeline import STAGES, Stage
from medgist.workers.ledger.records import Ticket

SPLIT = "split"  # before the pipeline: a message becomes an article, or a batch
STAGE_NAMES = (SPLIT, *(stage.name for stage in STAGES))

# Indexing less of an article than this takes less time than its task costs.
_BYTES_PER_MEMBER = 50_000
_MOST_MEMBERS = 6
_ORDINARY_BYTES = 1_000_000

_SLICED = {name for stage in STAGES if stage.fans_out for name in (stage.name, *stage.needs)}
_TYPES: dict[str, Any] = {stage.name: tuple[stage.output, ...] if stage.fans_out else stage.output for stage in STAGES}  # type: ignore[name-defined]


def chord_size(ticket: Ticket) -> int:
    return min(1 + ticket.size // _BYTES_PER_MEMBER, _MOST_MEMBERS)


@dataclass(frozen=True)
class Step:
    stages: tuple[Stage, ...]
    reads: tuple[str, ...]  # outputs of earlier steps
    keeps: tuple[str, ...]  # its outputs that later steps read

    @property
    def fans_out(self) -> bool:
        return self.stages[0].fans_out

    def fields(self, name: str, ticket: Ticket, member: int) -> list[str]:
        """Where this step's task finds an output, or puts it."""
        if name not in _SLICED:
            return [name]
        return [f"{name}:{number}" for number in ([member] if self.fans_out else range(chord_size(ticket)))]

    def decode(self, stored: Mapping[str, bytes], ticket: Ticket, member: int) -> dict[str, Any]:
        outputs = {}
        for name in self.reads:
            values = [codec.decode(stored[field], _TYPES[name]) for field in self.fields(name, ticket, member)]
            outputs[name] = tuple(chain.from_iterable(values)) if name in _SLICED else values[0]
        return outputs

    def encode(self, outputs: Mapping[str, Any], ticket: Ticket, member: int) -> dict[str, bytes]:
        stored: dict[str, bytes] = {}
        for name in self.keeps:
            fields = self.fields(name, ticket, member)
            values = _slices(outputs[name], len(fields)) if name in _SLICED else [outputs[name]]
            stored.update(zip(fields, map(codec.encode, values), strict=True))
        return stored


def plan(stages: Sequence[Stage]) -> tuple[Step, ...]:
    groups = [tuple(group) for _, group in groupby(stages, lambda stage: stage.fans_out and stage.name)]
    steps = []
    for number, group in enumerate(groups):
        earlier, later = chain(*groups[:number]), chain(*groups[number + 1 :])
        needed_here = {name for stage in group for name in stage.needs}
        needed_later = {name for stage in later for name in stage.needs}
        reads = tuple(stage.name for stage in earlier if stage.name in needed_here)
        steps.append(Step(group, reads, tuple(stage.name for stage in group if stage.name in needed_later)))
    return tuple(steps)


def _slices(items: Sequence[Any], count: int) -> list[Any]:
    return [items[number * len(items) // count : (number + 1) * len(items) // count] for number in range(count)]


STEPS = plan(STAGES)
_ONE_STEP = (Step(STAGES, reads=(), keeps=()),)


def steps_of(ticket: Ticket) -> tuple[Step, ...]:
    return _ONE_STEP if ticket.crowded and ticket.size <= _ORDINARY_BYTES else STEPS
