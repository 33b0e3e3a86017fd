"""Summaries beside sumy's: speed on full texts, and quality on the research articles and the news.

`python -m benchmarks.summaries` scores four of sumy's methods, for docs/summaries.md.
"""

import hashlib
import json
import math
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks.harness import (
    DATA,
    MEDGIST,
    Corpora,
    Record,
    Row,
    Timed,
    clean_environment,
    markdown_table,
    output_of,
    run_tool,
)
from benchmarks.headings import f2, listed
from benchmarks.peers import setup

WORDS = 200
SUMMARY_SPEEDUP = 20
BOTH_SPEEDUP = 10
VERBS = ("summarize", "process")


def rows(corpora: Corpora) -> Iterator[Row]:
    texts = [record["content"] for record in corpora.full_texts]
    warm_up = [record["content"] for record in corpora.warm_up]

    def turn() -> list[Timed]:
        return [run_tool([sys.executable, "-m", "benchmarks.ours", verb], texts, warm_up) for verb in VERBS]

    # LexRank runs for minutes and medgist for seconds, which one slow spell of a shared host could fill.
    turns = [turn(), turn()]
    lexrank = _sumy("LexRank", _sentences(corpora.full_texts), _sentences(corpora.warm_up))
    turns += [turn(), turn(), turn()]
    summaries, both = (_median(times) for times in zip(*turns, strict=True))

    research = corpora.read("research/dev")
    ours = [result["summary"]["text"] for result in _medgist(research, "summarize", "--words", WORDS)]
    peer = f"sumy LexRank: {1000 * lexrank.seconds:.0f} ms"
    yield _row(
        "Summary of a full text, one core",
        f"{1000 * summaries.seconds:.1f} ms; ROUGE-1 / -2 {_rouge(research, ours)}",
        f"{peer}; ROUGE-1 / -2 {_rouge(research, _sumy_summaries('LexRank', research))}",
        lexrank.seconds / summaries.seconds,
        SUMMARY_SPEEDUP,
    )
    yield _row(
        "Summary and headings of a full text, one core",
        f"{1000 * both.seconds:.1f} ms; F2 {f2(listed(both.answers), corpora.full_texts):.3f}",
        f"{peer}, without headings",
        lexrank.seconds / both.seconds,
        BOTH_SPEEDUP,
    )


def _median(times: tuple[Timed, ...]) -> Timed:
    return sorted(times, key=lambda each: each.seconds)[len(times) // 2]


def _row(work: str, ours: str, theirs: str, speedup: float, least: float) -> Row:
    return Row(work, ours, theirs, f"{speedup:.1f} × as fast", f"{least} × or more", speedup >= least)


def _medgist(records: list[Record], *arguments: object) -> list[Record]:
    given = "".join(json.dumps({"id": record["id"], "content": record["content"]}) + "\n" for record in records)
    output = output_of([MEDGIST, *arguments, "-", "--format", "jsonl", "--jobs", 2], given)
    return [json.loads(line) for line in output.rstrip().split("\n")]


def _sentences(records: list[Record]) -> list[list[str]]:
    articles = _medgist(records, "extract")
    return [[each["text"] for section in article["sections"] for each in section["sentences"]] for article in articles]


def _sumy(method: str, articles: list[list[str]], warm_up: list[list[str]]) -> Timed:
    setup.prepare_sumy()
    command = [setup.python_of("sumy"), "-m", "benchmarks.peers.summarizers", method]
    return run_tool(command, articles, warm_up, **setup.VARIABLES)


def _rankings(method: str, articles: list[list[str]]) -> list[list[int]]:
    """For quality alone. Nothing here is timed, so each article's ranking is kept for later runs."""
    path = setup.PEERS / f"rankings-{method}.json"
    known = json.loads(path.read_text()) if path.exists() else {}
    keys = [hashlib.sha256(json.dumps([setup.REQUIREMENTS["sumy"], each]).encode()).hexdigest() for each in articles]
    if missing := {key: article for key, article in zip(keys, articles, strict=True) if key not in known}:
        known.update(zip(missing, _sumy(method, list(missing.values()), []).answers, strict=True))
        path.write_text(json.dumps(known))
    return [known[key] for key in keys]


def _sumy_summaries(method: str, records: list[Record]) -> list[str]:
    """The best sentences that fit in the words, in text order."""
    articles = _sentences(records)
    summaries = []
    for sentences, ranking in zip(articles, _rankings(method, articles), strict=True):
        chosen, room = [], WORDS
        for position in ranking:
            if (length := len(sentences[position].split())) <= room:
                chosen.append(position)
                room -= length
        summaries.append(" ".join(sentences[position] for position in sorted(chosen)))
    return summaries


def _rouge(records: list[Record], summaries: list[str]) -> str:
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)
    scores = [scorer.score(record["references"][0], text) for record, text in zip(records, summaries, strict=True)]
    return " / ".join(f"{mean(score[name].fmeasure for score in scores):.3f}" for name in scorer.rouge_types)


def _news_precision(method: str, stories: list[Record], ratio: float) -> str:
    shares = []
    for story, ranking in zip(stories, _rankings(method, [story["sentences"] for story in stories]), strict=True):
        chosen = set(ranking[: math.ceil(round(ratio * len(ranking), 6))])
        shares += [len(chosen.intersection(extract)) / len(chosen) for extract in story["extracts"]]
    return f"{mean(shares):.3f}"


def main(data: Path) -> None:
    clean_environment()
    with tempfile.TemporaryDirectory() as scratch:
        corpora = Corpora(data, Path(scratch))
        news, research = corpora.read("news/dev"), corpora.read("research/dev")
    table = [
        [
            method,
            *(_news_precision(method, news, ratio) for ratio in (0.15, 0.2)),
            _rouge(research, _sumy_summaries(method, research)),
        ]
        for method in ("LexRank", "TextRank", "LSA", "Luhn")
    ]
    print(markdown_table(["sumy", "News, P at 15%", "News, P at 20%", "Research, ROUGE-1 / -2"], table))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else DATA)
