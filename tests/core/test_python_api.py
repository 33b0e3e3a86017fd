import os
import signal
from pathlib import Path

import pytest

import medgist
from medgist.chunks import chunks_of
from medgist.pool import map_in_processes
from medgist.runner import process_documents
from medgist.shared import codec
from medgist.shared.article import Document
from medgist.shared.options import Options
from medgist.sources import documents_of
from medgist.tasks import pipeline

RESEARCH = Path(__file__).parents[2] / "examples" / "research.xml"


def test_the_public_names():
    assert dir(medgist) == ["Client", "MedgistError", "Result", "__version__", "process", "process_many"]
    assert all(getattr(medgist, name) for name in medgist.__all__)


def test_text_bytes_and_a_path_give_the_same_gist():
    results = [
        medgist.process(source, sentences=2) for source in (RESEARCH, RESEARCH.read_text(), RESEARCH.read_bytes())
    ]
    assert len(results[0].summary.sentences) == 2
    assert len({(result.summary, result.headings, result.source.sha256) for result in results}) == 1
    assert medgist.Result.from_dict(results[0].to_dict()) == results[0]


def test_a_string_is_never_a_file_name():
    assert "asthma" not in medgist.process(f"Please read {RESEARCH}.").summary.text
    assert "asthma" not in str(next(medgist.process_many([str(RESEARCH)])))


def test_a_record_keeps_its_id_and_meta():
    result = medgist.process({"id": "r1", "title": "Gout", "abstract": "Gout hurts.", "meta": {"shelf": [1, 2.5]}})
    assert (result.id, result.meta) == ("r1", {"shelf": [1, 2.5]})


def test_process_many_yields_errors_in_their_places():
    outcomes = medgist.process_many(["Gout hurts.", "", 7, Path("absent.txt"), b"Asthma wheezes."])
    assert [getattr(each, "code", None) for each in outcomes] == [None, "empty", "bad-request", "unreadable", None]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ('{"text": "Gout hurts."}\n{"text": "So does colic."}', {}, "process_many"),
        ("Gout hurts.", {"limt": 3}, "did you mean limit"),
        ("Gout hurts.", {"limit": 0}, "at least 1"),
        ("Gout hurts.", {"limit": True}, "whole number"),
        ("Gout hurts.", {"limit": 10**30}, "whole number"),
        ("Gout hurts.", {"ratio": float("nan")}, "from 0 to 1"),
        ("Gout hurts.", {"method": ["lead"]}, "one of auto"),
    ],
)
def test_a_wrong_call_raises(source, options, message):
    with pytest.raises(medgist.MedgistError, match=message) as raised:
        medgist.process(source, **options)
    assert raised.value.code == "bad-request"


def test_every_stage_output_survives_storage(resources):
    request = pipeline.Request(Options(), resources)
    (document,) = documents_of([RESEARCH], resources.limits)
    stored = {pipeline.DOCUMENT: document}
    for stage in pipeline.STAGES:
        kind = tuple[stage.output, ...] if stage.fans_out else stage.output
        stored[stage.name] = codec.decode(codec.encode(stage.run(stored, request)), kind)
    assert stored["report"] == pipeline.run_stages({pipeline.DOCUMENT: document}, request)["report"]


def test_a_fault_in_a_stage_fails_only_its_article(resources, monkeypatch):
    vectorize = pipeline.vectorize
    monkeypatch.setattr(
        pipeline, "vectorize", lambda article, *rest: vectorize(article, *rest) if article.title else {}[0]
    )
    documents = [Document("plain.txt", "text", b"Gout hurts.", ""), *documents_of([RESEARCH], resources.limits)]
    failed, done = process_documents(documents, pipeline.Request(Options(), resources))
    assert (failed.code, failed.id, done.id) == ("internal", "plain.txt", "research.xml")


def test_a_live_feed_gets_each_result_before_its_next_source_is_asked_for():
    sources = iter(["Aspirin eases pain.", "Colchicine eases gout."])
    assert next(medgist.process_many(sources)).summary.text == "Aspirin eases pain."
    assert list(sources) == ["Colchicine eases gout."]


def test_an_article_that_kills_its_process_fails_alone():
    def work(chunk):
        positions = [document.position for document in chunk]
        if 20 in positions:
            os.kill(os.getpid(), signal.SIGKILL)
        return positions

    documents = [Document("a", "text", b"", "", position) for position in range(1, 41)]
    outcomes = [getattr(each, "code", each) for each in map_in_processes(work, chunks_of(documents), 2)]
    assert outcomes == [*range(1, 20), "crashed", *range(21, 41)]
