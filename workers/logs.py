"""Logs on standard error, as text or JSON. They carry the current job's id, and never a password."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from urllib.parse import unquote

from medgist.workers.settings import QueueSettings

_URL_PASSWORD = re.compile(r"(?<=://)([^:/@\s]*:)(\S*)(?=@)|(password=)([^&\s]+)")
_CHATTY_LIBRARIES = ("celery", "kombu", "amqp", "multiprocessing", "trafilatura", "htmldate")
_SHORTEST_SECRET = 6  # hiding a shorter one wherever it occurs would garble the log, and so betray it
_job: ContextVar[str | None] = ContextVar("job", default=None)


def without_passwords(text: str) -> str:
    """The text, with the password of each URL in it hidden."""
    return _URL_PASSWORD.sub(lambda found: f"{found[1] or found[3]}***", text)


@contextmanager
def about_job(id: str) -> Iterator[None]:
    """Whatever is logged within carries this job's id."""
    token = _job.set(id)
    try:
        yield
    finally:
        _job.reset(token)


def configure_logging(settings: QueueSettings, *secrets: str) -> None:
    """Take over the root logger. `secrets` are hidden too, beside Redis's password."""
    passwords = [found[2] or found[4] or "" for found in _URL_PASSWORD.finditer(settings.redis_url)]
    hidden = [text for text in (*secrets, *passwords, *map(unquote, passwords)) if len(text) >= _SHORTEST_SECRET]
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(settings.log_format == "json", hidden))
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    if settings.log_level != "debug":
        for name in _CHATTY_LIBRARIES:
            logging.getLogger(name).setLevel(logging.ERROR)


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool, secrets: list[str]) -> None:
        super().__init__()
        self._as_json = as_json
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._hide(record.getMessage()),
        }
        if job := _job.get():
            line["job"] = job
        if record.exc_info:
            line["traceback"] = self._hide(self.formatException(record.exc_info))
        if self._as_json:
            return json.dumps(line)
        text = f"{line['time']} {line['level']:7} {f'job {job}: ' if job else ''}{line['message']}"
        # Users' text must not forge a line, or steer the terminal.
        text = "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
        return f"{text}\n{line['traceback']}" if record.exc_info else text

    def _hide(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return without_passwords(text)
