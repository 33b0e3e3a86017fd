"""schemathesis holds the running gateway to its OpenAPI document."""

import json
import subprocess
import sys

import jsonschema_rs
import pytest

from medgist.shared.fields import specs_of
from medgist.shared.options import Options
from support.operations import API_KEY, ARTICLE, GatewayProcess, finished
from support.queue import wait_until

# Most requests name a job that exists, or all but the 404s would go untried.
CONFIGURATION = """
[dictionaries.jobs]
values = ["fuzz-done", "fuzz-failed", "fuzz-batch", "fuzz-batch~1"]
[parameters]
"path.id" = { dictionary = "jobs", probability = 0.7 }
"""


@pytest.fixture(scope="module")
def document(system):
    return system.gateway.http.get("/openapi.json").json()


def problems_of(value, schema, document):
    validator = jsonschema_rs.Draft202012Validator({**schema, "components": document["components"]})
    return [problem.message for problem in validator.iter_errors(value)]


def test_schemathesis_finds_no_server_error_and_no_departure(system, http, tmp_path):
    finished(http, id="fuzz-done", include_article=True, explain=True)
    finished(http, "\n".join([json.dumps({"content": ARTICLE})] * 2), id="fuzz-batch")
    http.post("/v1/jobs?id=fuzz-failed&wait=120")
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
    with GatewayProcess(system.redis.url, api_key=API_KEY, max_wait_seconds=0.2) as gateway:
        command = [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{gateway.address}/openapi.json"),
            *("--header", f"Authorization: Bearer {API_KEY}", "--request-timeout", "120"),
            # No schema can say which options exclude each other, or which MeSH names exist.
            *("--checks", "all", "--exclude-checks", "positive_data_acceptance"),
            *("--phases", "examples,coverage,fuzzing", "--max-examples", "15", "--seed", "7"),
            *("--generation-database", "none", "--suppress-health-check", "all", "--no-color"),
        ]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        print(done.stdout, done.stderr)
        assert done.returncode == 0
        assert "Traceback" not in gateway.output
    wait_until(lambda: (now := system.ledger.statistics.snapshot()).backlog + now.in_flight == 0, "its jobs to end")
    assert system.ledger.statistics.snapshot().errors["internal"] == 0


def test_every_example_fits_its_schema(document):
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    bodies = [body for each in operations for body in (each.get("requestBody", {}), *each["responses"].values())]
    contents = [content for body in bodies for content in body.get("content", {}).values()]
    examples = [
        (each["value"], content["schema"]) for content in contents for each in content.get("examples", {}).values()
    ]
    assert len(examples) > 20
    for value, schema in examples:
        assert problems_of(value, schema, document) == []


def test_a_result_with_every_part_fits_the_schema_and_one_without_its_id_does_not(http, document):
    result = finished(http, include_article=True, explain=True)
    schema = {"$ref": "#/components/schemas/Result"}
    assert problems_of(result, schema, document) == []
    del result["id"]
    assert problems_of(result, schema, document) != []


def test_every_option_is_a_described_parameter(document):
    parameters = document["paths"]["/v1/jobs"]["post"]["parameters"]
    assert {each["name"] for each in parameters if each["description"]} == {
        *specs_of(Options),
        "id",
        "name",
        "meta",
        "wait",
    }
