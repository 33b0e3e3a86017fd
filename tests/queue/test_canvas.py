"""Real articles through a real worker."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from celery import canvas as celery_canvas

import medgist
from medgist.tasks.pipeline import STAGES
from medgist.workers.canvas import Canvas
from medgist.workers.ledger import keys
from medgist.workers.ledger.records import Ticket
from medgist.workers.settings import QueueSettings
from medgist.workers.steps import STEPS, steps_of
from support.queue import PATIENCE_SECONDS, abstract, batch, ended, endings, full_text, wait_until


def stage_counts(ledger):
    return {name: histogram.count for name, histogram in ledger.statistics.snapshot().stages.items()}


def test_the_canvas_is_a_chain_with_a_chord_and_follows_the_pipeline(redis_server, resources):
    ticket = Ticket("a", epoch=7, size=120_000)
    canvas = Canvas(QueueSettings(redis_url=redis_server.url), resources, "worker", "build").of(ticket)
    first, chord = canvas.tasks
    assert isinstance(canvas, celery_canvas._chain) and isinstance(chord, celery_canvas._chord)
    assert [task.args[1:] for task in (first, *chord.tasks, chord.body)] == [(0, 0), (1, 0), (1, 1), (1, 2), (2, 0)]
    assert [stage for step in STEPS for stage in step.stages] == list(STAGES)
    assert [step.stages for step in steps_of(Ticket("a", 7, 120_000, crowded=True))] == [STAGES]
    assert steps_of(Ticket("a", 7, 5_000_000, crowded=True)) == STEPS


def test_a_bare_xadd_leads_to_the_result_key(running_queue, live, job_id, as_process_gives):
    command = ["redis-cli", "-u", running_queue.replace("//:", "//default:"), "--no-auth-warning", "-x"]
    subprocess.run([*command, "XADD", "medgist:intake", "*", "id", job_id, "content"], input=full_text(), check=True)
    stored = wait_until(lambda: live.redis.get(f"medgist:result:{job_id}"), "the result")
    queued, expected = as_process_gives(stored, full_text(), job_id)
    assert queued == expected
    assert "Asthma" in [heading["name"] for heading in queued["headings"]]
    assert endings(live).count((job_id, "done")) == 1


@pytest.mark.parametrize(
    ("repeats", "members", "options"),
    [(1, 1, {"index_text": "summary", "sentences": 2}), (400, 3, {}), (900, 6, {"include_article": True})],
)
def test_each_width_of_chord_gives_the_result_of_one_process(client, live, as_process_gives, repeats, members, options):
    content, before = full_text(repeats), stage_counts(live)
    id = client.submit(content, name="a.xml", **options)
    result = client.wait(id, PATIENCE_SECONDS)
    queued, expected = as_process_gives(result.to_json(), content, "a.xml", **options)
    assert queued == expected
    ran = {name: count - before.get(name, 0) for name, count in stage_counts(live).items()}
    assert ran == {"split": 1} | {stage.name: members if stage.fans_out else 1 for stage in STAGES}


def test_a_batch_gives_the_results_of_one_process_in_input_order(client, live, job_id):
    """It is long enough to be a backlog, so its first articles take one step and its last the chord."""
    content = gzip.compress(batch(30) + b"\n{damaged\n" + abstract(meta={"own": 1}))
    client.submit(content, id=job_id, name="document", meta={"own": 0, "shared": 2})
    queued, expected = list(client.results(job_id, PATIENCE_SECONDS)), list(medgist.process_many(content))
    assert [each.id for each in queued] == [f"{job_id}~{number}" for number in range(1, 33)]
    assert (queued[30].code, queued[30].message) == (expected[30].code, expected[30].message)
    for ours, theirs in zip(queued[:30] + queued[31:], expected[:30] + expected[31:], strict=True):
        same = {"id": theirs.id, "job": None, "meta": None}
        assert ours.to_dict() | same == theirs.to_dict() | same
        assert (ours.job.article, ours.meta) == (theirs.id, {"own": 0, "shared": 2} | theirs.meta)
    assert ended(live, job_id)["batch"] == {"total": 32, "done": 31, "failed": 1, "cancelled": 0}
    with pytest.raises(medgist.MedgistError, match=r"use Client\.results"):
        client.wait(job_id)


def test_a_message_of_30000_articles_does_not_keep_the_next_waiting(client, job_id):
    client.submit(gzip.compress(batch(30_000), 1), id=job_id)
    try:
        wait_until(lambda: client.status(job_id).batch, "the first articles")
        client.wait(client.submit(abstract()), PATIENCE_SECONDS)
        wait_until(lambda: client.status(job_id).stage == "batch", "the end of the split")
        progress = client.status(job_id)
        assert (progress.status, progress.batch.total) == ("running", 30_000)
    finally:
        counts = client.cancel(job_id).batch
    assert (counts.failed, counts.done + counts.cancelled) == (0, 30_000)


def test_meta_survives_exactly(live, job_id):
    meta = '{"big":123456789012345678901234567890,"tiny":1e-300,"third":0.3333333333333333,"é":[[],{},null]}'
    live.redis.xadd(keys.INTAKE, {"id": job_id, "content": abstract(meta={"n": 2**63 - 1}), "meta": meta})
    assert ended(live, job_id)["meta"] == json.loads(meta) | {"n": 2**63 - 1}


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"name": "a.xml"}, "bad-request", "a.xml: the message has no field `content`"),
        ({"content": "Text.", "options": "{oops"}, "bad-request", "`options` must be a JSON object"),
        ({"content": "Text.", "options": "[1]"}, "bad-request", "`options` must be a JSON object"),
        ({"content": "Text.", "options": b'{"\xff": 1}'}, "bad-request", "`options` must be a JSON object"),
        ({"content": "Text.", "options": '{"a":' + "[" * 50_000}, "bad-request", "`options` must be a JSON object"),
        ({"content": "Text.", "options": '{"sentence": 2}'}, "bad-request", "did you mean sentences?"),
        ({"content": "Text.", "options": '{"model": "/etc"}'}, "bad-request", "unknown option 'model'"),
        ({"content": "Text.", "options": '{"limit": 0}'}, "bad-request", "limit must be"),
        ({"content": "Text.", "options": '{"level": "journal"}'}, "bad-request", "medgist process"),
        ({"content": batch(3), "meta": "7"}, "bad-request", "`meta` must be a JSON object"),
        ({"content": "Text.", "part": "mine"}, "bad-request", "`part` is medgist's own"),
        ({"content": "Text.", "id": "x" * 201}, "bad-request", "1 to 200 printable"),
        ({"content": "Text.", "id": "a~1"}, "bad-request", "not 'a~1'"),
        ({"content": "Text.", "id": b"\xff\r\n"}, "bad-request", "1 to 200 printable"),
        ({"content": "", "name": "empty.txt"}, "empty", "empty.txt"),
        ({"content": full_text()[:200], "name": "cut.xml"}, "unreadable", "cut.xml"),
        ({"content": bytes(range(256)) * 9, "name": b"bin\xff\nary"}, "unsupported-format", "bin\ufffd\ufffdary"),
    ],
)
def test_a_producers_mistake_gets_an_answer_under_its_entry(live, fields, code, words):
    entry = live.redis.xadd(keys.INTAKE, fields).decode()
    error = ended(live, entry)["error"]
    assert error["code"] == code
    assert words in error["message"] and "\n" not in error["message"]
    assert (live.status(entry).retries, next(live.dead.newest()).id) == (0, entry)


def test_the_client_reads_files_and_raises_errors(client, tmp_path):
    path = tmp_path / "a.json"
    path.write_bytes(abstract())
    assert client.wait(client.submit(path), PATIENCE_SECONDS).source.name == "a.json"
    for call, code in [
        (lambda: client.wait(client.submit(" "), PATIENCE_SECONDS), "empty"),
        (lambda: client.submit(Path(tmp_path, "absent")), "unreadable"),
        (lambda: client.submit("Text.", sentence=2), "bad-request"),
        (lambda: client.submit("Text.", meta={"a": object()}), "bad-request"),
        (lambda: client.wait("unknown"), "bad-request"),
    ]:
        with pytest.raises(medgist.MedgistError) as caught:
            call()
        assert caught.value.code == code


def test_the_client_times_out_and_stays_light(redis_server):
    script = f"""
import sys, medgist
client = medgist.Client({redis_server.url!r})
try:
    client.wait(client.submit("Text.", id="a", sentences=2), timeout=0.01)
except TimeoutError as error:
    print(error, [name for name in ("numpy", "celery", "lxml", "medgist.tasks") if name in sys.modules])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("job a is still waiting []\n", "")
