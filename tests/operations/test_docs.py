"""The manual's tables are held to the code, and its commands are run."""

import json
import re
import subprocess

import yaml
from prometheus_client.parser import text_string_to_metric_families

from medgist.cli.doctor import SETTINGS
from medgist.shared.fields import specs_of
from medgist.shared.settings import FromEnvironment, variable_name
from medgist.workers.ledger import Ledger
from medgist.workers.processes import PrivateRedis
from support.operations import API_KEY, ROOT, finished, program

OPERATIONS = (ROOT / "docs/operations.md").read_text()
HTTP = (ROOT / "docs/http.md").read_text()


def rows_of(page, first_cell):
    """The second cell of each row of a table, by its first."""
    return dict(re.findall(rf"^\| `({first_cell})` \| ?`?(.*?)`? ?\|", page, re.M))


def commands_of(page, beginning):
    return next(block for block in re.findall(r"```sh\n(.*?)```", page, re.S) if block.startswith(beginning))


def test_every_setting_is_listed_with_its_default():
    assert {each for each in FromEnvironment.__subclasses__() if each.__module__.startswith("medgist.")} == set(
        SETTINGS
    )
    specs = {variable_name(name): spec for settings in SETTINGS for name, spec in specs_of(settings).items()}
    rows = rows_of(OPERATIONS, r"MEDGIST_\w+")
    assert rows.keys() == specs.keys()
    for name, default in rows.items():
        assert (specs[name].parse(default, name) if default else None) == specs[name].default, name
    assert set(re.findall(r"MEDGIST_\w+", OPERATIONS + HTTP)) == specs.keys()


def test_every_alert_is_listed():
    rules = yaml.safe_load((ROOT / "deploy/prometheus/alerts.yml").read_text())["groups"][0]["rules"]
    assert rows_of(OPERATIONS, r"Medgist\w+").keys() == {rule["alert"] for rule in rules}


def test_every_metric_is_listed(http):
    families = text_string_to_metric_families(http.get("/metrics").text)
    exported = {family.name + "_total" * (family.type == "counter") for family in families}
    assert rows_of(OPERATIONS, r"medgist_\w+").keys() == exported


def test_every_route_is_listed(http):
    paths = http.get("/openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path, operations in paths.items() for method in operations}
    assert rows_of(HTTP, r"[A-Z]+ /\S+").keys() == routes


def test_the_curl_commands_work(system):
    curl = f"{program('curl')} -q --fail --noproxy '*' --oauth2-bearer {API_KEY} -w '\\n'"
    script = commands_of(HTTP, "curl").replace("curl", curl).replace("http://127.0.0.1:8000", system.gateway.address)
    output = subprocess.check_output(["sh", "-ec", script.replace("wait=30", "wait=120")], cwd=ROOT, text=True)
    _, result, _, *batch = map(json.loads, filter(None, output.split("\n")))
    assert len(result["summary"]["sentences"]) == 3
    assert [each["id"] for each in batch if each["headings"]] == ["both~1", "both~2"]


def test_a_backup_is_restored(system, http, tmp_path):
    program("redis-cli")
    result = finished(http, id="backed-up")
    system.ledger.redis.config_set("repl-diskless-sync-delay", 0)  # or Redis waits five seconds for more takers
    url = system.redis.url.replace("//:", "//default:")
    script = commands_of(OPERATIONS, "redis-cli") + commands_of(OPERATIONS, "mkdir").splitlines()[0]
    subprocess.run(["sh", "-ec", f"MEDGIST_REDIS_URL={url}\n{script}"], cwd=tmp_path, check=True)
    with PrivateRedis(tmp_path / "restored/redis") as restored:
        assert json.loads(Ledger(restored.url).result("backed-up").json) == result
