"""A private Redis and workers, as processes that cannot outlive the one that starts them."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self
from urllib.parse import quote

from medgist.shared.errors import MedgistError
from medgist.shared.settings import ModelSettings, variable_name
from medgist.workers.ledger.connection import Connection, RedisUnavailable, is_supported

# The guard leads a process group, and reads a pipe that only we hold. However we end, the pipe closes and the guard
# kills the group. This needs nothing that only Linux has.
_GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0")
_WORKER = (sys.executable, "-P", "-m", "medgist", "worker")
_REDIS_START_SECONDS = 600  # it may have a long log to replay


class GuardedProcess:
    """A command and all its children. Out of reach of the terminal's Ctrl-C, and killed when this process ends.

    A context manager that starts and stops it. `start` may be called again once it has died.
    """

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str] | None = None, log: IO[Any] | None = None
    ) -> None:
        """`environment` adds to ours. Output goes to `log`, or else to our standard error."""
        self._command = command
        self._environment = environment or {}
        self._log = log
        self._running: list[subprocess.Popen[bytes]] = []  # the guard, then the command

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def pid(self) -> int:
        return self._running[1].pid

    @property
    def alive(self) -> bool:
        return len(self._running) == 2 and self._running[1].poll() is None

    def start(self) -> None:
        self._spawn(b"")

    def signal(self, number: int, *, children_too: bool = False) -> None:
        if children_too:
            with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of zombies
                os.killpg(self._running[0].pid, number)
        else:
            self._running[1].send_signal(number)

    def stop(self, seconds: float = 30) -> int | None:
        """SIGTERM, and SIGKILL after that many seconds. Returns the exit status, if it was started."""
        try:
            if self.alive:
                self.signal(signal.SIGTERM)
                with suppress(subprocess.TimeoutExpired):
                    self._running[1].wait(seconds)
        finally:
            status = self.kill()
        return status

    def kill(self) -> int | None:
        """SIGKILL for it and its children."""
        if not self._running:
            return None
        self.signal(signal.SIGKILL, children_too=True)
        for process in self._running:
            with process:  # closes its pipe, and waits
                pass
        status = self._running[-1].returncode
        self._running = []
        return status

    def _spawn(self, input: bytes) -> None:
        self.kill()
        quiet = subprocess.DEVNULL
        guard = subprocess.Popen(_GUARD, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0)
        self._running = [guard]
        process = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=self._log or 2,
            stderr=self._log,
            env={**os.environ, **self._environment},
            process_group=guard.pid,
        )
        self._running.append(process)
        assert process.stdin
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(input)


class WorkerProcess(GuardedProcess):
    """One worker. `environment` holds further `MEDGIST_…` settings."""

    def __init__(
        self,
        url: str,
        concurrency: int | None = None,
        environment: Mapping[str, str] | None = None,
        log: IO[Any] | None = None,
        command: Sequence[str] = _WORKER,
    ) -> None:
        settings = {"MEDGIST_REDIS_URL": url} | ({"MEDGIST_CONCURRENCY": str(concurrency)} if concurrency else {})
        super().__init__(command, {**(environment or {}), **settings}, log)


class PrivateRedis(GuardedProcess):
    """A `redis-server` on the loopback address. `start` returns once it answers.

    With a `folder` it is durable, and finds its data there again; without one it writes no file. The port is a free
    one and the password a random one, unless they are given; "" means no password. `settings` are Redis's own.
    """

    def __init__(
        self,
        folder: Path | None = None,
        *,
        port: int | None = None,
        password: str | None = None,
        settings: Mapping[str, str] | None = None,
    ) -> None:
        # The configuration comes on standard input, so that `ps` does not show the password.
        super().__init__((find_redis_server(), "-"))
        self._folder = folder
        self._may_move = port is None
        self.port = port or free_port()
        self._password = secrets.token_hex(16) if password is None else password
        self._settings = settings or {}

    @property
    def url(self) -> str:
        credentials = f":{quote(self._password, safe='')}@" if self._password else ""
        return f"redis://{credentials}127.0.0.1:{self.port}/0"

    def start(self) -> None:
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
        for _ in range(5):
            with tempfile.TemporaryFile() as self._log:
                self._spawn(self._configuration())
                if self._answers():
                    self._may_move = False  # others know the address now
                    return
                self.kill()
                self._log.seek(0)
                said = " ".join(self._log.read().decode(errors="replace").strip().splitlines()[-3:])
            if not (self._may_move and "already in use" in said):
                break
            self.port = free_port()  # another program took ours first
        raise MedgistError("internal", f"redis-server did not start on port {self.port}: {said}")

    def _configuration(self) -> bytes:
        settings = {"bind": "127.0.0.1", "port": str(self.port), "save": "", "maxmemory-policy": "noeviction"}
        if self._password:
            settings["requirepass"] = self._password
        if self._folder:
            settings |= {"dir": str(self._folder.resolve()), "appendonly": "yes", "appendfsync": "always"}
        else:
            settings["dbfilename"] = f"{secrets.token_hex(8)}.rdb"  # never a dump that lies in this folder
        settings |= {"loglevel": "warning", **self._settings}
        return "".join(f'{name} "{_escaped(value)}"\n' for name, value in settings.items()).encode()

    def _answers(self) -> bool:
        deadline = time.monotonic() + _REDIS_START_SECONDS
        connection = Connection(self.url)
        try:
            while self.alive and time.monotonic() < deadline:
                with suppress(RedisUnavailable), connection.explained():
                    server = connection.redis.info("server")
                    if server["process_id"] == self.pid and connection.redis.ping():
                        _check_version(str(server["redis_version"]))
                        return True
                time.sleep(0.01)
            return False
        finally:
            connection.close()


def variables_of(models: ModelSettings) -> dict[str, str]:
    """The environment that gives another process these models."""
    return {variable_name(name): str(path) for name, path in vars(models).items() if path}


def find_redis_server() -> str:
    if program := shutil.which("redis-server") or shutil.which("valkey-server"):
        return program
    raise MedgistError(
        "internal",
        "redis-server is not on the PATH; install it with `sudo apt install redis-server`, `brew install redis` or "
        "`conda install -c conda-forge redis-server`, or use `medgist process`, which needs no Redis",
    )


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _check_version(version: str) -> None:
    if not is_supported(version):
        raise MedgistError(
            "internal",
            f"redis-server {version} is too old; install 6.2 or later, or use `medgist process`, which needs no Redis",
        )


def _escaped(value: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in os.fsencode(value))
