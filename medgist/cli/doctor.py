"""`medgist doctor`."""

import os
import socket
import sys
from collections.abc import Iterator
from difflib import get_close_matches

import click

from medgist.shared.errors import MedgistError
from medgist.shared.fields import specs_of
from medgist.shared.settings import Limits, ModelSettings, variable_name
from medgist.workers.gateway.settings import GatewaySettings
from medgist.workers.ledger import Ledger, RedisUnavailable
from medgist.workers.metrics.findings import Finding, describe_versions, findings_of
from medgist.workers.settings import QueueSettings

SETTINGS = (QueueSettings, GatewaySettings, Limits, ModelSettings)
_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}
_TRIAL = b"Aspirin after a stroke\n\nWe gave aspirin to 900 patients. Fewer of them had a second stroke."


@click.command()
@click.option(
    "--local-worker",
    is_flag=True,
    help="For a container's probe: check only that a worker on this host is alive. Passes while Redis is away.",
)
def doctor(local_worker: bool) -> None:
    """Check the settings, the models, the Redis at MEDGIST_REDIS_URL and its workers.

    The exit status is 1 if there is a fault.
    """
    checks = {"workers": _local_worker} if local_worker else {"settings": _settings, "models": _models, "redis": _redis}
    findings: list[Finding] = []
    for subject, check in checks.items():
        try:
            for finding in check():
                findings.append(finding)
        except MedgistError as error:
            findings.append(Finding("fault", subject, error.message))
    for finding in findings:
        click.echo(f"{click.style(f'{finding.level:8}', _COLOURS[finding.level])}{finding.subject:12}{finding.text}")
    sys.exit(any(finding.level == "fault" for finding in findings))


def _settings() -> Iterator[Finding]:
    known = {variable_name(name) for settings in SETTINGS for name in specs_of(settings)}
    given = {name for name in os.environ if name.startswith("MEDGIST_")}
    for name in sorted(given - known):
        for meant in get_close_matches(name, known, n=1, cutoff=0.85):
            yield Finding("warning", "settings", f"{name} is not a setting; did you mean {meant}?")
    for settings in SETTINGS:
        settings.load()
    yield Finding("ok", "settings", ", ".join(sorted(given & known)) or "all at their defaults")


def _models() -> Iterator[Finding]:
    from medgist.api import process

    result = process(_TRIAL)
    yield Finding("ok", "models", f"{describe_versions(result.versions)}; a trial article went through every stage")


def _redis() -> Iterator[Finding]:
    ledger = Ledger(QueueSettings.load().redis_url)
    yield Finding("ok", "redis", f"version {ledger.redis_version()} answers at {ledger.address}")
    yield from findings_of(ledger.statistics.snapshot(), ledger.statistics.durability_problems())


def _local_worker() -> Iterator[Finding]:
    host = socket.gethostname()
    try:
        workers = Ledger(QueueSettings.load().redis_url).statistics.snapshot().workers
    except RedisUnavailable as error:
        # A failed probe restarts the worker, which would not bring Redis back.
        yield Finding("warning", "redis", error.message)
        return
    if not any(worker.host == host for worker in workers):
        raise MedgistError("internal", f"no worker on {host} has reported lately; start or restart it")
    yield Finding("ok", "workers", f"a worker on {host} is alive")
