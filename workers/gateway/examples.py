"""The examples of the OpenAPI document. The article is invented."""

from datetime import UTC, datetime

from medgist.shared.article import Source
from medgist.shared.result import Heading, Job, Result, Summary, SummarySentence
from medgist.shared.version import SCHEMA, __version__
from medgist.workers.gateway import shapes
from medgist.workers.gateway.corrections import Correction, Label
from medgist.workers.ledger.records import BatchCounts, DeadJob, JobStatus, Receipt

_TITLE = "Aspirin after a first stroke"
_FINDING = "Aspirin lowered the risk of a second stroke."
_TIME = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)
_ENTRY = "1772443800000-0"
_JOB = Job("a1", _ENTRY, "2026-03-02T09:30:00.000Z", "2026-03-02T09:30:00.060Z")
_ASPIRIN = Label("D001241", "Aspirin", True)

TEXT = f"{_TITLE}\n\nWe followed 900 adults for two years after a stroke. {_FINDING}"
RECORD = {"title": _TITLE, "abstract": _FINDING}

EXAMPLES: dict[type, object] = {
    Receipt: Receipt("a1", _ENTRY, duplicate=False),
    JobStatus: JobStatus("a1", "running", "rank", _ENTRY, _TIME),
    Result: Result(
        id="a1",
        title=_TITLE,
        ids={},
        source=Source("aspirin.txt", "9f" * 32),
        meta={},
        summary=Summary("lead", _FINDING, (SummarySentence("1.1.2", "untitled", _FINDING, 0.83, 1),)),
        headings=(Heading("D001241", "Aspirin", 0.97, "heading", True, True, ("concepts",), ("0.0.0", "1.1.2")),),
        substances=(),
        cited={"0.0.0": _TITLE, "1.1.2": _FINDING},
        options={},
        versions={"medgist": __version__, "mesh": "2024", "models": "1c0ffee5"},
        warnings=(),
        job=_JOB,
    ).to_dict(),
    shapes.BatchResult: shapes.BatchResult(SCHEMA, "a1", BatchCounts(total=3, done=2, failed=1, cancelled=0), _JOB),
    shapes.Error: {"schema": SCHEMA, "id": "a1", "error": {"code": "bad-request", "message": "The cause; the remedy"}},
    shapes.Health: shapes.Health("ok"),
    shapes.DeadJobs: shapes.DeadJobs([DeadJob("a1", "a.xml", "empty", "a.xml: the file is empty", _TIME, _ENTRY)]),
    shapes.Retried: shapes.Retried(["a1"]),
    shapes.Descriptors: shapes.Descriptors([shapes.Descriptor("D001241", "Aspirin")]),
    shapes.Verdicts: shapes.Verdicts((shapes.Verdict("D001241", major=True),), (shapes.Verdict("D000818"),)),
    Correction: Correction("5e" * 32, _TIME, (_ASPIRIN,), (Label("D000818", "Animals", False),)),
}
