import json
import uuid

import pytest

import medgist
from medgist.workers.ledger import Ledger
from support.queue import ledger, redis_server, running_queue, start_worker  # noqa: F401


@pytest.fixture
def client(running_queue):  # noqa: F811
    with medgist.Client(running_queue) as client:
        yield client


@pytest.fixture
def live(running_queue):  # noqa: F811
    """The ledger of the shared queue."""
    shared = Ledger(running_queue)
    yield shared
    shared.close()


@pytest.fixture
def job_id():
    return f"test-{uuid.uuid4()}"


@pytest.fixture
def as_process_gives():
    """A stored result, and the same article's result in this process, made comparable."""

    def pair(stored, content, name, **options):
        queued = json.loads(stored)
        expected = medgist.process(content, **options).to_dict()
        job = queued.pop("job")
        assert (queued["id"], queued["source"]["name"]) == (job["id"], name)
        return queued, expected | {"id": job["id"], "source": expected["source"] | {"name": name}}

    return pair
