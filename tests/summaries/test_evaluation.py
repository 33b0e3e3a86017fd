import json

import numpy as np
import pytest
from click.testing import CliRunner
from lxml import html

from medgist.cli.summarizer import evaluate, tune
from medgist.evaluation.bootstrap import bootstrap
from medgist.evaluation.summaries import comparison
from medgist.evaluation.summaries.conditions import Condition, given_condition
from medgist.evaluation.summaries.porter import stem
from medgist.evaluation.summaries.rouge import Overlap, rouge
from medgist.shared.article import Labels
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.tasks.rank import RANKERS, rank
from medgist.training.summarizer.examples import example_of
from support.summaries import article_of, story


@pytest.fixture
def run(tmp_path):
    """Runs a command on a corpus of twelve stories."""
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text("".join(json.dumps(story(seed)) + "\n" for seed in range(12)))
    return lambda command, flags: (
        CliRunner().invoke(command, [str(corpus), *flags.split()], catch_exceptions=False).stdout
    )


def test_rouge_worked_out_on_paper():
    scores = rouge("The cats ran home.", ["The cat ran far, far away!"])
    assert scores["rouge-1"] == Overlap(3 / 4, 3 / 6)
    assert scores["rouge-2"] == Overlap(2 / 3, 2 / 5)
    # Shared: three pairs and three words. The summary has 6 pairs and 3 counted words, the reference 15 and 5.
    assert scores["rouge-su4"] == Overlap(6 / 9, 6 / 20)
    assert scores["rouge-1"].f == pytest.approx(0.6)


def test_rouge_sums_over_references_and_cuts_first():
    assert rouge("a b c x", ["a b z c", "a y"], limit=3)["rouge-1"] == Overlap(3 / 6, 3 / 5)
    assert rouge("", ["a"])["rouge-2"].f == 0


@pytest.mark.parametrize(
    "pair", ["caresses caress", "ponies poni", "hopping hop", "filing file", "agreed agre", "relational relat"]
)
def test_stemmer_on_porters_examples(pair):
    word, expected = pair.split()
    assert stem(word) == expected


def test_rouge_agrees_with_the_perl_program(data_folder):
    cases = json.loads((data_folder / "rouge" / "golden.json").read_text())
    assert len(cases) == 50
    for case in cases:
        limit = int(case["options"].partition("-l ")[2].split()[0]) if "-l " in case["options"] else None
        scores = rouge(" ".join(case["summary"]), [" ".join(each) for each in case["references"]], limit)
        for name, score in scores.items():
            found = {"p": score.precision, "r": score.recall, "f": score.f}
            assert found == pytest.approx(case["scores"][name], abs=1e-4), case["id"]


def test_bootstrap_interval_matches_the_normal_one():
    estimate = bootstrap(np.tile([0, 1], 200), confidence=0.9)
    margin = 1.645 * 0.5 / 20
    assert (estimate.low, estimate.value, estimate.high) == pytest.approx((0.5 - margin, 0.5, 0.5 + margin), abs=0.004)
    assert bootstrap(np.array([[1, 4], [5, 8]]), lambda means: means[:, 0] / means[:, 1]).value == 0.5


def test_measures_worked_out_on_paper(resources):
    article = article_of(["a b.", "c d.", "e f.", "g h."], labels=Labels(extracts=((0, 1, 2), (1, 3))))
    example, model = example_of(article, resources.vocabulary), resources.summarizer
    options = Options.parse({"method": "lead", "sentences": 2})
    ranking = rank(article, example.vectors, options, model)
    both, first = (given_condition(options, alone).measure(example, ranking, model) for alone in (False, True))
    assert (both["precision"], both["recall"]) == pytest.approx(((1 + 1 / 2) / 2, (2 / 3 + 1 / 2) / 2))
    assert (first["precision"], first["recall"]) == pytest.approx((1, 2 / 3))
    # "a b c" against "a b c" and "c d g".
    assert Condition("", options, cut=3).measure(example, ranking, model)["rouge-1"] == pytest.approx(4 / 6)


def test_cross_validation_scores_each_article_once_by_a_model_that_never_saw_it(monkeypatch):
    monkeypatch.setattr(comparison, "fit_summarizer", lambda examples, base, learn: (examples, {}))
    trials = list(comparison.trials_of(range(7), None, 3, learn=True))
    assert sorted(number for scored, _ in trials for number in scored) == list(range(7))
    assert all(sorted([*scored, *seen]) == list(range(7)) for scored, seen in trials)


def test_the_papers_tables(run):
    report = json.loads(run(evaluate, "--paper --format json"))
    assert (report["articles"], report["folds"]) == (12, 3)
    assert [list(table["rows"]) for table in report["tables"]] == [list(RANKERS)] * 4
    measures = [list(table["rows"]["lead"]) for table in report["tables"]]
    assert measures == [["precision", "recall"]] * 2 + [["rouge-1", "rouge-2", "rouge-su4"]] * 2
    # 15% of twelve sentences is two.
    expected = np.mean([len({0, 1} & set(story(seed)["extracts"][0])) / 2 for seed in range(12)])
    lead = report["tables"][0]["rows"]["lead"]["precision"]
    assert lead["low"] < lead["value"] == pytest.approx(expected)


def test_text_and_html_reports(run):
    flags = "--method mead --against lead --sentences 12"
    lines = run(evaluate, flags).splitlines()
    assert [line.split()[:4] for line in lines[4:]] == [
        [name, "0.167", "(0.167–0.167)", "1.000"] for name in ("mead", "lead")
    ]
    page = html.fromstring(run(evaluate, f"{flags} --format html"))
    assert page.xpath("//tbody//th/text()") == ["mead", "lead"]
    assert [len(plot.xpath("circle")) for plot in page.xpath("//svg")] == [2] * 5


def test_tuning_advises_the_best_row_of_each_table(run):
    report = json.loads(run(tune, "--method mead --folds 2 --format json"))
    assert len(report["tables"]) == 3
    for table, advice in zip(report["tables"], report["advice"], strict=True):
        precisions = {setting: row["precision"]["value"] for setting, row in table["rows"].items()}
        assert precisions[advice.split()[-1]] == max(precisions.values())


@pytest.mark.parametrize(("flags", "message"), [("--folds 13", "use fewer"), ("--paper --words 9", "sets the lengths")])
def test_impossible_requests_are_refused(run, flags, message):
    with pytest.raises(MedgistError, match=message):
        run(evaluate, flags)
