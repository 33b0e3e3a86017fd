"""How every tool is timed. It needs the standard library alone, since the peers' environments import it too."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any


def time_tool(answer: Callable[[list[Any]], list[Any]]) -> None:
    """Read `warm_up` and `timed` inputs from standard input, and write the CPU seconds and the answers.

    The warm-up, on other articles, loads what a tool loads late. Each timed article is seen once.
    """
    task = json.load(sys.stdin)
    answer(task["warm_up"])
    start = time.process_time()
    answers = answer(task["timed"])
    seconds = time.process_time() - start
    # On a line of its own, the last: Omikuji logs to standard output.
    print("\n" + json.dumps({"seconds": seconds, "answers": answers}))
