"""A real Prometheus, with the shipped configuration, scrapes a system under load."""

import json
import math
import re
import shutil
import subprocess

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from medgist.workers.ledger import Ledger
from medgist.workers.processes import PrivateRedis, WorkerProcess
from support.operations import ARTICLE, ROOT, GatewayProcess, LoggedProcess, client_of, finished, program
from support.queue import wait_until

FOLDER = ROOT / "deploy" / "prometheus"
DASHBOARD = json.loads((ROOT / "deploy/grafana/dashboards/medgist.json").read_text())
RULES = yaml.safe_load((FOLDER / "alerts.yml").read_text())["groups"][0]["rules"]


def promtool(*arguments, input=None):
    done = subprocess.run([program("promtool"), *arguments], input=input, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def samples_of(http):
    families = text_string_to_metric_families(http.get("/metrics").text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


@pytest.fixture
def query(system, tmp_path):
    """Asks a Prometheus whose configuration differs from the shipped one in its target and its pace alone."""
    configuration = (FOLDER / "prometheus.yml").read_text()
    target = system.gateway.address.removeprefix("http://")
    (tmp_path / "prometheus.yml").write_text(configuration.replace("gateway:8000", target).replace("15s", "1s"))
    shutil.copy(FOLDER / "alerts.yml", tmp_path)
    flags = f"--config.file={tmp_path}/prometheus.yml", f"--storage.tsdb.path={tmp_path}/data"
    with LoggedProcess([program("prometheus"), *flags, "--web.listen-address=127.0.0.1:0"]) as prometheus:
        address = prometheus.await_output(r'"Listening on".* address=(127\.0\.0\.1:\d+)')[1]
        prometheus.await_output("ready to receive web requests")
        with client_of(f"http://{address}") as http:

            def ask(expression):
                answer = http.get("/api/v1/query", params={"query": expression}).raise_for_status().json()
                return [value for each in answer["data"]["result"] if math.isfinite(value := float(each["value"][1]))]

            yield ask


def test_every_query_of_the_dashboard_returns_data(http, query):
    expressions = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]
    unanswered = {re.sub(r"\$__(rate_interval|range)", "5m", expression) for expression in expressions}
    assert len(unanswered) > 15

    def all_are_answered():
        http.post("/v1/jobs", content=b"")
        finished(http)
        if query('rate(medgist_jobs_total{status="done"}[5m]) > 0'):
            unanswered.difference_update([expression for expression in unanswered if query(expression)])
        return not unanswered

    wait_until(all_are_answered, "data for every query")
    assert query("medgist_redis_durable") == [1]
    assert query('ALERTS{alertstate="firing",severity="critical"}') == []


def test_promtool_passes_the_metrics_the_configuration_and_the_rules(http):
    finished(http)
    promtool("check", "metrics", input=http.get("/metrics").text)
    promtool("check", "config", FOLDER / "prometheus.yml")
    promtool("test", "rules", FOLDER / "alerts.test.yml")


def test_every_alert_has_a_unit_test_and_asks_for_metrics_that_exist(http):
    exported = {name for name, *_ in samples_of(http)}
    unit_tests = (FOLDER / "alerts.test.yml").read_text()
    for rule in RULES:
        assert rule["alert"] in unit_tests
        assert set(re.findall(r"medgist_\w+", rule["expr"])) <= exported


def test_nothing_that_a_caller_chooses_becomes_a_label(http):
    finished(http, id="chosen-id", name="chosen-name")
    for path in ("/v1/jobs/chosen-id", "/v1/jobs/chosen-other", "/chosen-path", "/page/chosen.js"):
        http.get(path)
    assert "chosen" not in http.get("/metrics").text


def test_after_n_jobs_and_restarts_of_worker_and_gateway_the_counters_say_n():
    with PrivateRedis() as redis:
        ledger = Ledger(redis.url)
        ids = [ledger.submit(content).id for content in [b""] * 3 + [ARTICLE.encode()] * 37]
        ledger.cancel(ids[-1])
        with (
            GatewayProcess(redis.url) as gateway,
            WorkerProcess(redis.url, 2, {"MEDGIST_LEASE_SECONDS": "2"}) as worker,
        ):
            wait_until(lambda: ledger.statistics.snapshot().jobs["done"] >= 5)
            worker.kill()
            gateway.kill()
            ids += [ledger.submit(ARTICLE.encode()).id for _ in range(20)]
            worker.start()
            gateway.start()
            wait_until(lambda: all(ledger.status(id).has_ended for id in ids))
            samples = samples_of(gateway.http)
    assert [samples["medgist_jobs_total", status] for status in ("done", "failed", "cancelled")] == [56, 3, 1]
    assert samples["medgist_job_errors_total", "empty"] == 3
    assert samples["medgist_job_duration_seconds_count",] == 59
    assert samples["medgist_stage_duration_seconds_count", "report"] == 56
    assert samples["medgist_backlog_jobs",] == samples["medgist_in_flight_jobs",] == 0


def test_the_backlog_and_its_age_are_exported_without_any_worker(idle):
    for _ in range(3):
        idle.http.post("/v1/jobs", content=ARTICLE)
    samples = samples_of(idle.http)
    assert (samples["medgist_backlog_jobs",], samples["medgist_workers",], samples["medgist_redis_durable",]) == (
        3,
        0,
        0,
    )
    assert samples["medgist_backlog_oldest_age_seconds",] > 0
    assert samples["medgist_stage_duration_seconds_count", "extract"] == 0
