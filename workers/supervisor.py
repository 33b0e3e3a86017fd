"""A whole system on one machine: a durable Redis, a worker and the gateway, each started again when it dies."""

import fcntl
import logging
import os
import sys
import time
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from medgist.shared.errors import MedgistError
from medgist.shared.settings import ModelSettings
from medgist.workers.gateway.address import address_of, listen
from medgist.workers.gateway.settings import GatewaySettings
from medgist.workers.ledger import Ledger
from medgist.workers.processes import GuardedProcess, PrivateRedis, WorkerProcess, variables_of
from medgist.workers.settings import QueueSettings

_POLL_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 30
_STEADY_SECONDS = 60  # a part that lived this long is restarted without a pause
_STOP_SECONDS = 30  # beyond a worker's own time to drain
_log = logging.getLogger("medgist.up")


@dataclass
class _Part:
    name: str
    process: GuardedProcess
    started: float = field(default_factory=time.monotonic)
    pause: float = 0  # doubles while the part keeps dying young
    restart_at: float | None = None

    def revive(self) -> None:
        now = time.monotonic()
        if self.restart_at is None and not self.process.alive:
            self.pause = 0 if now - self.started > _STEADY_SECONDS else self.pause
            self.restart_at = now + self.pause
            status = self.process.kill()
            _log.warning("%s died (status %s); it starts again in %.0f s", self.name, status, self.pause)
        if self.restart_at is not None and now >= self.restart_at:
            self.started, self.restart_at = now, None
            self.pause = min(max(2 * self.pause, 1), _LONGEST_PAUSE_SECONDS)
            try:
                self.process.start()
            except (MedgistError, OSError) as error:
                _log.error("%s", error)


class Supervisor:
    """A context manager: leaving it stops whatever has started, Redis last."""

    def __init__(self, folder: Path, gateway: GatewaySettings, queue: QueueSettings, models: ModelSettings) -> None:
        self._folder = folder
        self._gateway = gateway
        self._queue = queue
        self._models = variables_of(models)
        self._parts: list[_Part] = []
        self._stack = ExitStack()
        self.url_file = folder.absolute() / "redis.url"
        self.address = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def start(self) -> None:
        """Returns once a job would be accepted and done."""
        self._claim_folder()
        with listen(self._gateway.host, self._gateway.port) as listener:
            host, port = listener.getsockname()[:2]
            url = self._start_redis()
        self.address = address_of(host, port)
        ledger = self._stack.enter_context(closing(Ledger(url)))

        def workers() -> set[str]:
            return {each.name for each in ledger.statistics.snapshot().workers}

        of_last_run = workers()
        serve = (sys.executable, "-P", "-m", "medgist", "serve", "--host", host, "--port", str(port))
        self._add("the worker", WorkerProcess(url, self._queue.concurrency, self._models))
        self._add("the gateway", GuardedProcess(serve, {**self._models, "MEDGIST_REDIS_URL": url}))
        self._await(lambda: bool(workers() - of_last_run) and self._gateway_answers())

    def keep_alive(self) -> None:
        """Until an exception, such as KeyboardInterrupt."""
        try:
            while True:
                for part in self._parts:
                    part.revive()
                time.sleep(_POLL_SECONDS)
        finally:
            _log.info("stopping; unfinished jobs go on at the next start")

    def _claim_folder(self) -> None:
        """Two Redis servers on one folder would ruin its log."""
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            fcntl.flock(self._stack.enter_context((self._folder / "lock").open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = f"another `medgist up` is using {self._folder}; stop it, or choose another --data-dir"
            raise MedgistError("internal", message) from None
        except OSError as error:
            message = f"cannot write to {self._folder} ({error.strerror}); choose another --data-dir"
            raise MedgistError("internal", message) from None

    def _start_redis(self) -> str:
        """At the last run's address if that is free, so that producers and other workers find it again."""
        port = password = None
        with suppress(FileNotFoundError, ValueError, MedgistError):
            last = urlsplit(self.url_file.read_text().strip())
            password = last.password
            listen("127.0.0.1", last.port or 0).close()
            port = last.port
        redis = PrivateRedis(self._folder / "redis", port=port, password=password)
        self._add("Redis", redis)
        with open(self.url_file, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            print(redis.url.replace("//:", "//default:"), file=file)  # `redis-cli -u` needs the user's name
        return redis.url

    def _add(self, name: str, process: GuardedProcess) -> None:
        self._stack.callback(process.stop, self._queue.drain_seconds + _STOP_SECONDS)
        process.start()
        self._parts.append(_Part(name, process))

    def _await(self, is_ready: Callable[[], bool]) -> None:
        while not is_ready():
            for part in self._parts:
                if not part.process.alive:
                    raise MedgistError("internal", f"{part.name} did not start; its own message is above")
            time.sleep(_POLL_SECONDS)

    def _gateway_answers(self) -> bool:
        without_proxies = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with suppress(OSError), without_proxies.open(f"{self.address}/readyz", timeout=5):
            return True
        return False
