"""The routes of jobs, with real workers behind them."""

import json
from urllib.parse import quote

import httpx
import pytest

import medgist
from support.operations import API_KEY, ARTICLE, TITLE, error_of, finished


def test_a_posted_article_gives_the_result_of_process(http):
    accepted = http.post("/v1/jobs?id=plain&sentences=2&limit=4", content=ARTICLE)
    assert (accepted.status_code, accepted.json()["id"]) == (202, "plain")

    result = http.get(accepted.headers["location"] + "/result?wait=120").json()
    expected = medgist.process(ARTICLE, sentences=2, limit=4).to_dict()
    assert (len(result["summary"]["sentences"]), len(result["headings"])) == (2, 4)
    for part in ("title", "summary", "headings", "cited", "options", "versions"):
        assert result[part] == expected[part]
    assert http.get("/v1/jobs/plain").json()["status"] == "done"
    assert http.get("/v1/jobs/plain/results").json() == result
    assert http.delete("/v1/jobs/plain").json()["status"] == "done"


def test_name_and_meta_reach_the_result(http):
    result = finished(http, name="été.md", meta='{"shelf": [4, "ü"]}')
    assert (result["source"]["name"], result["meta"]) == ("été.md", {"shelf": [4, "ü"]})


def test_a_body_that_curl_labels_as_a_form_is_still_the_document(http):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert http.post("/v1/jobs?wait=120", content=ARTICLE, headers=headers).json()["title"] == TITLE


@pytest.mark.parametrize("id", ["10.1000/a b", "a/result", "/", "..", "100%2F", "试验?#&é", '<b>"x"</b>', "*" * 200])
def test_the_location_of_any_id_leads_to_its_job(http, id):
    location = http.post("/v1/jobs", params={"id": id}, content=ARTICLE).headers["location"]
    assert http.get(f"{location}/result?wait=120").json()["id"] == id
    assert http.get(location).json()["id"] == id


def test_the_slash_of_a_doi_may_stay_bare(http):
    finished(http, id="10.1000/bare")
    assert http.get("/v1/jobs/10.1000/bare/result").json()["title"] == TITLE
    assert http.get("/v1/jobs/10.1000/bare").json()["id"] == "10.1000/bare"


def test_the_same_post_again_is_the_same_job_and_another_replaces_it(http):
    first = finished(http, id="twice")
    assert finished(http, id="twice")["job"] == first["job"]
    assert finished(http, "Gout in men\n\nAllopurinol eased it.", id="twice")["title"] == "Gout in men"


def test_a_batch_has_counts_and_results_in_input_order(http):
    records = [json.dumps({"title": f"Study {n}", "abstract": "Aspirin eases pain. " * (40 - n)}) for n in range(12)]
    records[3] = "{broken"
    summary = finished(http, "\n".join(records), id="batch")

    counts = {"total": 12, "done": 11, "failed": 1, "cancelled": 0}
    assert summary["batch"] == http.get("/v1/jobs/batch").json()["batch"] == counts
    lines = [json.loads(line) for line in http.get("/v1/jobs/batch/results").iter_lines()]
    assert [line["id"] for line in lines] == [f"batch~{n}" for n in range(1, 13)]
    assert [line.get("title") for line in lines] == [None if n == 3 else f"Study {n}" for n in range(12)]
    assert error_of(http.get("/v1/jobs/batch~4/result"), 422)[0] == "unreadable"


def test_one_uploaded_file_is_one_job_under_its_name(http):
    result = http.post("/v1/jobs?wait=120", files={"file": ("trial.md", ARTICLE)}).json()
    assert (result["title"], result["source"]["name"]) == (TITLE, "trial.md")


def test_several_uploaded_files_are_a_batch_whatever_their_names(http):
    names = ["b.txt", "a.txt", "a.txt", ".hidden", "../up.txt"]
    files = [("file", (name, f"Study {n}\n\nAspirin eases pain.")) for n, name in enumerate(names)]
    location = http.post("/v1/jobs", files=files).headers["location"]
    lines = http.get(f"{location}/results?wait=120").iter_lines()
    assert [json.loads(line)["title"] for line in lines] == [f"Study {n}" for n in range(5)]


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({"files": {"file": ("a.txt", ARTICLE)}, "data": {"sentences": "2"}}, "'sentences' is not a file"),
        ({"content": b"junk", "headers": {"Content-Type": "multipart/form-data"}}, "cannot be read"),
        ({"content": b"junk", "headers": {"Content-Type": "multipart/form-data; boundary=b"}}, "cannot be read"),
        ({"content": b"--b--\r\n", "headers": {"Content-Type": "multipart/form-data; boundary=b"}}, "no file"),
    ],
)
def test_a_wrong_form_is_refused(http, form, words):
    assert words in error_of(http.post("/v1/jobs", **form), 422)[1]


@pytest.mark.parametrize(("content", "code"), [(b"", "empty"), (b"<article><front>", "unreadable")])
def test_a_failed_job_answers_with_its_error(http, content, code):
    response = http.post("/v1/jobs?wait=120&name=bad.xml", content=content)
    assert error_of(response, 422)[0] == code
    assert "bad.xml" in response.json()["error"]["message"]
    assert http.get(response.headers["location"]).json()["status"] == "failed"


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("method=magic", "method must be one of"),
        ("sentence=3", "did you mean sentences"),
        ("ratio=nan", "ratio must be"),
        ("limit=1&limit=2", "stands twice"),
        ("model=/models", "unknown option"),
        ("level=journal", "medgist process"),
        ("block=Aspirin&block=No+Such+Heading", "No Such Heading"),
        ("keep_trees=Q99", "Q99"),
        ("wait=-1", "wait"),
        ("wait=inf", "wait"),
        ("meta=[1]", "meta must be a JSON object"),
        ("id=a~1", "without ~"),
        ("id=", "1 to 200"),
        ("id=a%0D%0Ab", "printable"),
    ],
)
def test_a_bad_query_is_refused_and_stores_nothing(idle, query, words):
    code, message = error_of(idle.http.post(f"/v1/jobs?{query}", content=ARTICLE), 422)
    assert code == "bad-request"
    assert words in message
    assert idle.ledger.statistics.snapshot().backlog == 0


def test_an_option_that_is_a_list_may_be_repeated(http):
    names = {heading["name"] for heading in finished(http)["headings"]}
    left = {heading["name"] for heading in finished(http, block=["Aspirin", "Female"])["headings"]}
    assert {"Aspirin", "Female"} <= names - left


@pytest.mark.parametrize("path", ["/v1/jobs/none", "/v1/jobs/none/result?wait=99", "/v1/jobs/%FF/results", "/docs"])
def test_what_is_unknown_is_404(http, path):
    assert error_of(http.get(path), 404)[0] == "not-found"


def test_a_wrong_method_is_told_the_right_ones(http):
    response = http.put("/v1/jobs/a")
    error_of(response, 405)
    assert response.headers["allow"] == "DELETE, GET"


@pytest.mark.parametrize(
    "header", [None, "Bearer", "Bearer wrong", f"Bearer {API_KEY}x", f"Basic {API_KEY}", "Bearer é"]
)
def test_without_the_key_v1_is_closed(system, header):
    headers = {"Authorization": header.encode()} if header else {}
    for method, path in [("POST", "jobs"), ("GET", "jobs/a"), ("GET", "corrections"), ("GET", "nowhere")]:
        response = system.gateway.http.send(
            httpx.Request(method, f"{system.gateway.address}/v1/{path}", headers=headers)
        )
        assert error_of(response, 401)[0] == "unauthorized"
        assert response.headers["www-authenticate"] == "Bearer"


@pytest.mark.parametrize("path", ["/", "/healthz", "/readyz", "/metrics", "/openapi.json"])
def test_probes_and_the_page_need_no_key(system, path):
    response = system.gateway.http.send(httpx.Request("GET", system.gateway.address + path))
    assert response.status_code == 200
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_a_dead_job_is_listed_and_retried(http):
    id = "dead/é"
    first = http.post("/v1/jobs", params={"id": id, "wait": 120}, content=b"").json()
    assert {"id": id, "code": "empty"}.items() <= http.get("/v1/dead").json()["jobs"][0].items()

    assert http.post(f"/v1/dead/{quote(id, safe='')}/retry").json() == {"ids": [id]}
    again = http.get(f"/v1/jobs/{quote(id, safe='')}/result?wait=120").json()
    assert again["job"]["entry"] != first["job"]["entry"]
    assert error_of(http.post("/v1/dead/never-failed/retry"), 404)[0] == "not-found"
