"""docs/queue.md is held to the code, and its examples are run."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from medgist.workers.ledger import keys
from support.queue import PATIENCE_SECONDS, ended

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/queue.md").read_text()


def keys_in(text):
    return set(re.findall(r"`(medgist:[a-z:]+)(?:<\w+>)?`", text))


def example(language, beginning):
    return next(block for block in re.findall(rf"```{language}\n(.*?)```", PAGE, re.S) if block.startswith(beginning))


def output_of(command, url):
    environment = {**os.environ, "MEDGIST_REDIS_URL": url.replace("//:", "//default:")}
    return subprocess.check_output(command, cwd=ROOT, env=environment, text=True, timeout=2 * PATIENCE_SECONDS)


def test_every_key_is_listed_and_the_permanent_ones_apart():
    permanent, others = PAGE.partition("\n## Keys\n")[2].split("Of the rest")
    names = {value for name, value in vars(keys).items() if name.isupper() and isinstance(value, str)}
    assert keys_in(permanent) == keys.PERMANENT
    assert keys_in(others) == names - keys.PERMANENT - {keys.ENDED}


def test_the_python_example_prints_a_summary(running_queue):
    assert "asthma" in output_of([sys.executable, "-c", example("python", "from")], running_queue)


def test_the_redis_commands_produce_and_consume(running_queue, live):
    script = example("sh", "redis-cli").replace("redis-cli", 'redis-cli --no-auth-warning -u "$MEDGIST_REDIS_URL"')
    add, follow, get = (["sh", "-ec", line] for line in script.splitlines())
    entry = output_of(add, running_queue).strip()
    ended(live, "a2")
    assert f"id\na2\nstatus\ndone\nentry\n{entry}\n" in output_of(follow, running_queue)
    assert len(json.loads(output_of(get, running_queue))["summary"]["sentences"]) == 2
