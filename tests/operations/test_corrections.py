import json

import pytest

from medgist.shared.settings import Limits
from medgist.training.corpus import read_corpus
from medgist.workers.ledger import keys
from support.operations import ARTICLE, TITLE, error_of, finished

ASPIRIN, ZEBRAFISH = "D001241", "D015027"

# As the first release stored it. Every later one must read this.
STORED_IN_FORMAT_1 = {
    "schema": 1,
    "id": "a",
    "title": "T",
    "abstract": "",
    "text": "Aspirin helps.",
    "mesh": [{"ui": ASPIRIN, "name": "Aspirin", "major": True}],
    "meta": {
        "digest": "DIGEST",
        "corrected": "2026-12-25T10:00:00Z",
        "accepted": [{"ui": ASPIRIN, "name": "Aspirin", "major": True}],
        "rejected": [],
    },
}


@pytest.fixture
def job(system, http):
    system.ledger.redis.delete(keys.CORRECTIONS)
    return finished(http, id="corrected", include_article=True)


def correct(http, id="corrected", **verdicts):
    return http.put(f"/v1/jobs/{id}/correction", json=verdicts)


def test_the_export_reads_back_as_a_corpus_with_the_text_and_the_corrected_labels(http, job, tmp_path):
    recommended = {heading["ui"] for heading in job["headings"] if heading["recommended"]}
    assert ASPIRIN in recommended
    correct(http, accepted=[{"ui": ZEBRAFISH, "major": True}], rejected=[{"ui": ASPIRIN}]).raise_for_status()
    (tmp_path / "corrections.jsonl").write_bytes(http.get("/v1/corrections").content)

    (article,) = read_corpus([tmp_path / "corrections.jsonl"], Limits())
    assert {label.ui for label in article.labels.mesh} == recommended - {ASPIRIN} | {ZEBRAFISH}
    assert [(each.name, each.major) for each in article.labels.mesh if each.ui == ZEBRAFISH] == [("Zebrafish", True)]
    assert article.title == TITLE
    assert [(section.kind, [(each.id, each.text) for each in section.sentences]) for section in article.sections] == [
        (section["class"], [(each["id"], each["text"]) for each in section["sentences"]]) for section in job["sections"]
    ]


def test_a_correction_outlasts_its_job_and_is_found_by_the_text(system, http, job):
    stored = correct(http, rejected=[{"ui": ASPIRIN}]).json()
    system.ledger.redis.delete("medgist:job:corrected", "medgist:result:corrected")
    assert system.ledger.redis.ttl(keys.CORRECTIONS) == -1

    finished(http, id="same-text", include_article=True, sentences=1)
    assert http.get("/v1/jobs/same-text/correction").json() == stored
    finished(http, ARTICLE + "\nOne more sentence.", id="other-text", include_article=True)
    assert http.get("/v1/jobs/other-text/correction").json()["corrected"] is None


def test_a_correction_is_replaced_withdrawn_and_deleted(http, job):
    correct(http, rejected=[{"ui": ASPIRIN}])
    digest = correct(http, accepted=[{"ui": ASPIRIN}]).json()["digest"]
    assert http.get("/v1/corrections").json()["meta"]["rejected"] == []
    assert http.delete(f"/v1/corrections/{digest}").status_code == 204
    assert http.delete(f"/v1/corrections/{digest}").status_code == 404

    correct(http, accepted=[{"ui": ASPIRIN}])
    correct(http)
    assert http.get("/v1/corrections").content == b""


@pytest.mark.parametrize(
    ("verdicts", "words"),
    [
        ({"accepted": [{"ui": "D999999"}]}, "no heading of MeSH"),
        ({"accepted": [{"ui": ASPIRIN}], "rejected": [{"ui": ASPIRIN}]}, "both accepted and rejected"),
        ({"accepted": [ASPIRIN]}, "the body must be like"),
        ({"acepted": []}, "acepted"),
    ],
)
def test_wrong_verdicts_leave_the_stored_ones(http, job, verdicts, words):
    stored = correct(http, accepted=[{"ui": ZEBRAFISH}]).json()
    assert words in error_of(correct(http, **verdicts), 422)[1]
    assert http.get("/v1/jobs/corrected/correction").json() == stored


def test_a_result_without_its_text_cannot_be_corrected(http):
    finished(http, id="textless")
    assert "include_article" in error_of(correct(http, "textless"), 409)[1]


def test_the_first_format_is_read_and_a_later_one_is_left_alone(system, http, job):
    digest = http.get("/v1/jobs/corrected/correction").json()["digest"]
    system.ledger.redis.hset(keys.CORRECTIONS, digest, json.dumps(STORED_IN_FORMAT_1))
    assert http.get("/v1/jobs/corrected/correction").json() == STORED_IN_FORMAT_1["meta"]

    system.ledger.redis.hset(keys.CORRECTIONS, digest, '{"schema":2}')
    assert "upgrade" in error_of(correct(http), 409)[1]
    assert http.get("/v1/corrections").content == b'{"schema":2}\n'
    system.ledger.redis.delete(keys.CORRECTIONS)


@pytest.mark.parametrize("text", ["aspirin", "acetylsalicylic acid", "d001241", "Aspiri"])
def test_mesh_look_up(http, text):
    assert http.get("/v1/mesh", params={"q": text}).json()["headings"][0] == {"ui": ASPIRIN, "name": "Aspirin"}
