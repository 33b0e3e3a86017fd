"""The deployment files, as far as they can be run without a container engine."""

import json
import os
import re
import shlex
import subprocess
from contextlib import ExitStack

import pytest
import yaml

from medgist.workers.ledger import Ledger
from medgist.workers.processes import free_port
from medgist.workers.settings import QueueSettings
from support.operations import MEDGIST, ROOT, TITLE, LoggedProcess, client_of, error_of, finished, program
from support.queue import wait_for_workers

SECRETS = {"REDIS_PASSWORD": "password-of-redis", "MEDGIST_API_KEY": "key-of-compose", "GRAFANA_PASSWORD": "grafana"}
DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text().replace("\\\n", " ")
IMAGE_ENVIRONMENT = dict(re.findall(r"(MEDGIST_\w+)=(\S+)", DOCKERFILE))
KUBERNETES = ROOT / "deploy/kubernetes"
MANIFESTS = {
    (manifest["kind"], manifest["metadata"]["name"]): manifest
    for name in yaml.safe_load((KUBERNETES / "kustomization.yaml").read_text())["resources"]
    for manifest in yaml.safe_load_all((KUBERNETES / name).read_text())
}
PODS = {name: each["spec"]["template"] for (_, name), each in MANIFESTS.items() if "template" in each["spec"]}


def compose_config(secrets):
    command = [program("docker-compose"), "--env-file", os.devnull, "config"]
    return subprocess.run(
        command, cwd=ROOT, env={"PATH": os.environ["PATH"], **secrets}, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def services():
    done = compose_config(SECRETS)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_compose_has_no_default_secret(missing):
    done = compose_config({name: value for name, value in SECRETS.items() if name != missing})
    assert done.returncode != 0
    assert missing in done.stderr


def test_compose_keeps_redis_private_lets_workers_scale_and_mounts_what_exists(services):
    assert "ports" not in services["redis"]
    assert not {"ports", "container_name"} & services["worker"].keys()
    for source in re.findall(r"\./(deploy/[\w/]+):", (ROOT / "docker-compose.yml").read_text()):
        assert (ROOT / source).is_dir()


def test_each_service_of_compose_runs_with_its_own_command_and_environment(services, tmp_path):
    redis_port, gateway_port = str(free_port()), str(free_port())
    on_loopback = {"@redis:": "@127.0.0.1:", "0.0.0.0": "127.0.0.1", "6379": redis_port, "8000": gateway_port}
    on_loopback["/data"] = str(tmp_path)

    def local(text):
        return re.sub("|".join(map(re.escape, on_loopback)), lambda found: on_loopback[found[0]], text)

    def environment_of(name):
        return {key: local(value) for key, value in {**IMAGE_ENVIRONMENT, **services[name]["environment"]}.items()}

    def is_healthy(name):
        _, tool, *arguments = map(local, services[name]["healthcheck"]["test"])
        command = [*(MEDGIST if tool == "medgist" else MEDGIST[:1]), *arguments]
        return subprocess.run(command, env={**os.environ, "no_proxy": "*", **environment_of(name)}).returncode == 0

    with ExitStack() as stack:
        redis = stack.enter_context(LoggedProcess([*map(local, services["redis"]["command"]), "--bind", "127.0.0.1"]))
        redis.await_output("Ready to accept")
        assert not is_healthy("worker")
        worker, gateway = (
            stack.enter_context(LoggedProcess([*MEDGIST, *map(local, services[name]["command"])], environment_of(name)))
            for name in ("worker", "gateway")
        )
        ledger = Ledger(environment_of("worker")["MEDGIST_REDIS_URL"])
        wait_for_workers(ledger)
        address = gateway.await_output(r"gateway at (http://[\d.:]+)")[1]

        http = stack.enter_context(client_of(address, SECRETS["MEDGIST_API_KEY"]))
        assert finished(http)["title"] == TITLE
        error_of(http.post("/v1/jobs?id=a1&wait=120", content=b""), 422)
        error_of(stack.enter_context(client_of(address)).get("/v1/status"), 401)
        assert ledger.statistics.durability_problems() == []
        assert is_healthy("worker")
        assert is_healthy("gateway")
        assert (worker.stop(), gateway.stop()) == (0, 0)
        for output in (worker.output, gateway.output):
            assert "a1" in [json.loads(line).get("job") for line in output.splitlines()]
            assert not any(secret in output for secret in SECRETS.values())


def test_the_image_is_not_root_and_its_context_has_what_it_needs():
    assert int(re.findall(r"^USER (\d+)$", DOCKERFILE, re.M)[-1]) > 0
    included = re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.M)
    assert [name for name in included if not (ROOT / name).exists()] == []
    assert set(re.findall(r"/source/(\S+)", DOCKERFILE)) <= set(included)


def test_a_worker_is_given_longer_to_stop_than_it_takes_to_drain(services):
    minutes, seconds = re.fullmatch(r"(?:(\d+)m)?(\d+)s", services["worker"]["stop_grace_period"]).groups("0")
    graces = int(minutes) * 60 + int(seconds), PODS["medgist-worker"]["spec"]["terminationGracePeriodSeconds"]
    assert min(graces) > QueueSettings().drain_seconds + 5


@pytest.mark.parametrize("name", PODS)
def test_each_pod_has_probes_and_resources_and_is_not_root(name):
    (container,) = PODS[name]["spec"]["containers"]
    assert "livenessProbe" in container
    assert {"startupProbe", "readinessProbe"} & container.keys()
    assert container["resources"]["requests"].keys() == {"cpu", "memory"}
    assert PODS[name]["spec"]["securityContext"]["runAsNonRoot"]


def test_the_manifests_name_each_other_and_what_medgist_really_has(services, idle):
    for (kind, name), manifest in MANIFESTS.items():
        if kind == "Service":
            assert manifest["spec"]["selector"] == PODS[name]["metadata"]["labels"]
    worker, gateway, redis = (
        PODS[f"medgist-{name}"]["spec"]["containers"][0] for name in ("worker", "gateway", "redis")
    )
    # Compose's commands are run above.
    assert (worker["args"], gateway["args"]) == (services["worker"]["command"], services["gateway"]["command"])
    assert ["CMD", *worker["livenessProbe"]["exec"]["command"]] == services["worker"]["healthcheck"]["test"]
    assert shlex.join(services["redis"]["command"]).endswith(shlex.join(redis["args"][2:]))
    for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
        assert idle.http.get(gateway[probe]["httpGet"]["path"]).status_code == 200

    scaling = MANIFESTS["ScaledObject", "medgist-worker"]["spec"]
    trigger = scaling["triggers"][0]["metadata"]
    assert ("Deployment", scaling["scaleTargetRef"]["name"]) in MANIFESTS
    assert ("Service", re.search(r"//([\w-]+)", trigger["url"])[1]) in MANIFESTS
    assert f"\n{trigger['valueLocation']} 0.0\n" in idle.http.get("/metrics").text
