"""Real gateways, and the outside programs that tests of operations drive."""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import httpx
import pytest

from medgist.workers.processes import GuardedProcess
from support.queue import PATIENCE_SECONDS, wait_until

ROOT = Path(__file__).resolve().parents[2]
MEDGIST = (sys.executable, "-m", "medgist")
API_KEY = "key-of-the-tests"

TITLE = "Aspirin and bleeding after ischemic stroke in older women"
ARTICLE = f"""# {TITLE}

## Abstract

We studied aspirin in 420 older women after an ischemic stroke. Aspirin lowered the risk of a second stroke.
Gastrointestinal hemorrhage was more common with aspirin than with placebo.

## Methods

Patients were recruited at four hospitals in Norway. Each was randomly assigned to aspirin or to placebo.
Blood pressure was measured at every visit. Nurses telephoned the patients each month.

### Statistical analysis

We used proportional hazards models. Missing values were imputed.

## Results

A second stroke struck 12 women who took aspirin and 29 who took placebo. Hypertension doubled the risk of stroke.

Gastrointestinal hemorrhage occurred in 9 women who took aspirin. No patient died of it.

## Conclusions

Aspirin prevents a second stroke in older women. Physicians should weigh this against the risk of bleeding.

Figure 1. Strokes in each group over two years.
"""


def program(*names):
    """The path of an outside program. Without it the test skips, except in CI, where a skip would hide a fault."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    reason = f"{names[0]} is not on the PATH; on Debian, .ci/install-tools installs it"
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


class LoggedProcess(GuardedProcess):
    def __init__(self, command, environment=None):
        self._output = tempfile.NamedTemporaryFile("ab")  # noqa: SIM115
        super().__init__(list(map(str, command)), environment, self._output)

    def __exit__(self, *_):
        self.kill()
        print(self.output)  # shown if the test failed
        self._output.close()

    @property
    def output(self):
        return Path(self._output.name).read_text()

    def await_output(self, pattern):
        wait_until(lambda: re.search(pattern, self.output) or not self.alive, pattern)
        found = re.search(pattern, self.output)
        assert found, self.output
        return found


class GatewayProcess(LoggedProcess):
    """`medgist serve` on a free port. `.http` is a client of it, with the API key if there is one."""

    def __init__(self, redis_url, **settings):
        environment = {f"MEDGIST_{name.upper()}": str(value) for name, value in settings.items()}
        super().__init__((*MEDGIST, "serve", "--port", 0), {"MEDGIST_REDIS_URL": redis_url, **environment})
        self._api_key = settings.get("api_key")

    def start(self):
        self._output.truncate(0)
        super().start()
        self.address = self.await_output(r"gateway at (http://[\d.:]+)")[1]
        self.http = client_of(self.address, self._api_key)

    def __exit__(self, *_):
        self.http.close()
        super().__exit__()


def client_of(address, api_key=None):
    headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
    return httpx.Client(base_url=address, headers=headers, timeout=PATIENCE_SECONDS + 10, trust_env=False)


def finished(http, content=ARTICLE, **query):
    response = http.post("/v1/jobs", content=content, params={"wait": PATIENCE_SECONDS, **query})
    assert response.status_code == 200, response.text
    return response.json()


def error_of(response, status):
    """The code and the message of an answer that has this status and the one shape of errors."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/json"
    body = response.json()
    assert body["schema"] == 1
    assert "id" in body
    return body["error"]["code"], body["error"]["message"]
