from types import SimpleNamespace

import pytest

from medgist.workers.ledger import Ledger
from medgist.workers.processes import PrivateRedis, WorkerProcess
from support.operations import API_KEY, GatewayProcess
from support.queue import ledger, redis_server, wait_for_workers  # noqa: F401


@pytest.fixture(scope="package")
def system(tmp_path_factory):
    """A durable Redis, a worker and a gateway with an API key. Tests share it, so each uses ids of its own."""
    with PrivateRedis(tmp_path_factory.mktemp("redis")) as redis, WorkerProcess(redis.url, 2) as worker:
        with GatewayProcess(redis.url, api_key=API_KEY) as gateway:
            system = SimpleNamespace(redis=redis, ledger=Ledger(redis.url), gateway=gateway)
            wait_for_workers(system.ledger)
            yield system
        worker.kill()


@pytest.fixture
def http(system):
    return system.gateway.http


@pytest.fixture(scope="package")
def _idle_system():
    with PrivateRedis() as redis, GatewayProcess(redis.url, max_backlog=5, max_message_bytes=10_000) as gateway:
        yield SimpleNamespace(redis=redis, ledger=Ledger(redis.url), gateway=gateway, http=gateway.http)


@pytest.fixture
def idle(_idle_system):
    """An empty Redis without workers, so that jobs stay waiting, and a gateway with low limits and no key."""
    _idle_system.ledger.redis.flushall()
    return _idle_system
