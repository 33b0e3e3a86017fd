import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from medgist.shared.settings import Limits, ModelSettings

ROOT = Path(__file__).resolve().parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# A developer's own settings must not reach the tests, least of all the address of a real Redis.
for name in [name for name in os.environ if name.startswith("MEDGIST_")]:
    del os.environ[name]
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def resources():
    from medgist.tasks.resources import Resources

    return Resources(ModelSettings(), Limits())


@pytest.fixture(scope="session")
def vocabulary(resources):
    return resources.vocabulary


@pytest.fixture(scope="session")
def data_folder():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public corpora are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def medgist_command():
    """Runs the real command line. Its input may be text or bytes; its output is text."""

    def run(*arguments, input=None, env=None):
        done = subprocess.run(
            [sys.executable, "-m", "medgist", *map(str, arguments)],
            input=input.encode() if isinstance(input, str) else input or b"",
            env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
            capture_output=True,
            timeout=600,
        )
        return subprocess.CompletedProcess(done.args, done.returncode, done.stdout.decode(), done.stderr.decode())

    return run
