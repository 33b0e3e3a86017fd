"""Send articles through real faults, and check that each ends exactly once, with the right result.

Each fault strikes twice: while articles trickle in, and each takes the chain and the chord; and under a backlog.
The exit status is 1 if anything is lost, doubled or wrong, or if work takes too long to resume.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks.chaos.faults import FAULTS
from benchmarks.chaos.rig import Rig, Stalled, wait_until
from benchmarks.harness import clean_environment

RESUME_SECONDS = 30
_TRICKLE = 14  # articles under way at once: enough to keep four processes busy, too few to be a backlog


def main() -> None:
    arguments = _arguments()
    clean_environment()
    from benchmarks.chaos.audit import audit, open_resources  # numpy reads the environment as it loads

    resources = open_resources()
    environment = {"MEDGIST_LEASE_SECONDS": "1"} if arguments.short else {}
    faults = [name for name in FAULTS if arguments.only in name]
    rounds = [(name, backlog) for backlog in (False, True) for name in faults]
    with tempfile.TemporaryDirectory() as folder:
        with closing(Rig(Path(folder), arguments.seed, environment, not arguments.no_reaper)) as rig:
            if arguments.short:
                rounds = [(name, rig.dice.random() < 0.3) for name in faults]
            rig.dice.shuffle(rounds)
            in_time = _run(rig, rounds, arguments)
            counts = audit(rig.ledger, rig.messages, resources)
            retries = rig.ledger.statistics.snapshot().retries
        passed = in_time and not any(counts.values())
        if not passed:
            print(*Path(folder, "workers.log").read_text().splitlines()[-40:], sep="\n", file=sys.stderr)
    print(f"\nStarted again: {', '.join(f'{count} {reason}' for reason, count in retries.items() if count) or 'none'}")
    print(f"{rig.articles:,} articles: {', '.join(f'{count} {name}' for name, count in counts.items())}")
    print("PASSED" if passed else "FAILED")
    sys.exit(not passed)


def _run(rig: Rig, rounds: list[tuple[str, bool]], arguments: argparse.Namespace) -> bool:
    """Whether work resumed in time after each fault."""
    rig.add_worker()
    rig.add_worker()
    print(f"{'Fault':<38}{'Load':<9}{'In flight':>10}{'Work resumed after':>20}")
    slowest = 0.0
    for number, (name, backlog) in enumerate(rounds, 1):
        try:
            in_flight, seconds = _round(rig, FAULTS[name], backlog, arguments.articles * number // len(rounds))
        except Stalled as error:
            print(f"{name}: {error}")
            return False
        print(f"{name:<38}{'backlog' if backlog else 'trickle':<9}{in_flight:>10}{seconds:>18.1f} s", flush=True)
        slowest = max(slowest, seconds)
    return arguments.short or slowest <= RESUME_SECONDS  # a test does not judge by the clock


def _round(rig: Rig, fault: Callable[[Rig], None], backlog: bool, total: int) -> tuple[int, float]:
    """Returns how many jobs the fault met, and the seconds from its end until work had resumed.

    Work has resumed once all of those jobs have ended, and one that was not yet in flight has too.
    """

    def feed(up_to: int, most: int) -> bool:
        ended = rig.ended()
        while rig.articles < most and (backlog or rig.articles - ended < _TRICKLE):
            rig.send(most - rig.articles)
        return ended >= up_to

    rig.wait_for_workers()
    strike_at = rig.articles + int((total - rig.articles) * rig.dice.uniform(0.05, 0.4))
    wait_until(lambda: feed(strike_at, total - 1), "work to begin")  # one is kept for after the fault
    struck = rig.in_flight()
    fault(rig)
    mended = time.monotonic()
    patience = 4 * max(rig.settings.lease_seconds, RESUME_SECONDS / 2)
    struck_or_since, snapshot = struck | rig.in_flight(), rig.ledger.statistics.snapshot()
    taken = min(sum(snapshot.jobs.values()) + snapshot.in_flight, rig.articles)  # a batch may be in flight too
    rig.send(1)
    wait_until(lambda: not struck_or_since & rig.in_flight(), "the interrupted jobs to end", patience)
    wait_until(lambda: rig.ended() > taken, "a further job to end", patience)
    seconds = time.monotonic() - mended
    wait_until(lambda: feed(total, total), "the other jobs to end")
    return len(struck), seconds


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=__doc__)
    parser.add_argument("--articles", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--short", action="store_true", help="each fault once, with leases of one second")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the faults with this in their names")
    parser.add_argument("--no-reaper", action="store_true", help="switch the reaper off; the run must then fail")
    return parser.parse_args()


main()
