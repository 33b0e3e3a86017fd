"""The paper's search for the best whole number."""

from collections.abc import Callable

FAILURES_TO_STOP = 2


def climb(score: Callable[[int], float], start: int, least: int, most: int) -> int:
    """Step in the better direction by 2, 4, 8… until two trials fail to improve, then bisect around the best.

    Of equal scores the lower number wins, since less text is less work.
    """
    scores: dict[int, float] = {}

    def attempt(number: int) -> int:
        number = min(max(number, least), most)
        if number not in scores:
            scores[number] = score(number)
        return number

    def best() -> int:
        return max(sorted(scores), key=scores.__getitem__)

    start = attempt(start)
    below, above = attempt(start - 2), attempt(start + 2)
    # Upwards on level ground: the scores can only level out for good once every article is whole.
    goes_down = above == start or (below != start and scores[below] > scores[above])
    position, step, failures = (below, -4, 0) if goes_down else (above, 4, 0)
    while failures < FAILURES_TO_STOP and least < position < most:
        record = scores[best()]
        position = attempt(position + step)
        failures = 0 if scores[position] > record else failures + 1
        step *= 2

    while True:
        peak = best()
        lower = max((number for number in scores if number < peak), default=least - 1)
        upper = min((number for number in scores if number > peak), default=most + 1)
        if upper - lower == 2:
            return peak
        attempt((lower + peak) // 2 if peak - lower >= upper - peak else (peak + upper + 1) // 2)
