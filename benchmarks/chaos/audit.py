"""Holds what Redis has against what was accepted, and against the same articles run in this process."""

import io
import json
from collections import Counter
from collections.abc import Iterator, Mapping

from medgist.runner import process_documents
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.shared.settings import Limits, ModelSettings
from medgist.tasks.extract import unpack
from medgist.tasks.pipeline import Request
from medgist.tasks.resources import Resources
from medgist.workers.ledger import Ledger, keys


def audit(ledger: Ledger, messages: Mapping[str, bytes], resources: Resources) -> dict[str, int]:
    """Counts that must all be 0."""
    endings = Counter(fields[b"id"].decode() for _, fields in ledger.redis.xrange(keys.RESULTS))
    expected = dict(_in_process(messages, resources))
    stored = {id: json.loads(ledger.redis.get(keys.RESULT + id) or "{}") for id in expected}
    jobs = expected.keys() | messages.keys()
    return {
        "lost": sum(not endings[id] or not ledger.redis.exists(keys.RESULT + id) for id in jobs),
        "ended twice": sum(count > 1 for count in endings.values()),
        "unlike the result in process": sum(
            bool(stored[id]) and stored[id] != result | {"id": id, "job": stored[id]["job"]}
            for id, result in expected.items()
        ),
        "miscounted": abs(ledger.statistics.snapshot().jobs["done"] - len(expected)),
        "keys left behind": len(stray_keys(ledger)),
    }


def stray_keys(ledger: Ledger) -> list[str]:
    """Keys that neither expire nor are on the documented list."""
    names = [name.decode() for name in ledger.redis.scan_iter(count=1000)]
    return [name for name in names if name not in keys.PERMANENT and ledger.redis.pttl(name) == -1]


def open_resources() -> Resources:
    resources = Resources(ModelSettings.load(), Limits.load())
    resources.open_all()
    return resources


def _in_process(messages: Mapping[str, bytes], resources: Resources) -> Iterator[tuple[str, dict]]:
    request = Request(Options(), resources)
    for id, content in messages.items():
        outcomes = list(process_documents(unpack(io.BytesIO(content), id, resources.limits), request))
        for number, outcome in enumerate(outcomes, 1):
            if isinstance(outcome, MedgistError):
                raise outcome
            yield id if len(outcomes) == 1 else f"{id}~{number}", outcome.to_dict()
