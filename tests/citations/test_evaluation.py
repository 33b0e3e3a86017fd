import json
from xml.etree import ElementTree

import numpy as np
import pytest

from medgist.evaluation.headings.evaluate import Comparison, Figures, evaluate_headings
from medgist.evaluation.headings.tune import tune_headings
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.training.corpus import read_corpus

TOPICS = ["Asthma", "Malaria", "Psoriasis", "Gout", "Glaucoma", "Epilepsy"]


def record(number, topic):
    headings = ["Introduction", "Methods", "Results", "Discussion"] if number % 3 else ["Remarks"]
    body = "".join(f"## {name}\n\n{topic} eased with aspirin in women. Nurses saw fever.\n\n" for name in headings)
    mesh = [{"name": topic, "major": True}, {"ui": "D001241", "name": "Aspirin"}, {"ui": "D999999", "name": "Zzyzx"}]
    content = f"# {topic} in winter\n\n## Abstract\n\nWe studied {topic.lower()} for a year.\n\n{body}"
    return {"id": f"a{number}", "content": content, "mesh": mesh}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "articles.jsonl"
    records = [*map(record, range(len(TOPICS)), TOPICS), {"id": "bare", "text": "Nobody indexed this."}]
    path.write_text("\n".join(map(json.dumps, records)))
    return path


@pytest.fixture
def articles(corpus, resources):
    return list(read_corpus([corpus], resources.limits))


def test_figures_by_hand():
    # Hits, given and wanted. F2 is 5·(1/2)·(1/4) / (4/2 + 1/4) = 5/18, then 1, then 0.
    figures = Figures.of(np.array([[1, 2, 4], [3, 3, 3], [0, 0, 2]]))
    assert figures.precision.value == pytest.approx(1.5 / 3)
    assert figures.recall.value == pytest.approx(1.25 / 3)
    assert figures.f2.value == pytest.approx((5 / 18 + 1) / 3)
    assert figures.micro_f1.value == pytest.approx(2 * 4 / (5 + 9))
    assert figures.f2.low < figures.f2.value < figures.f2.high


def test_wins_and_losses_by_hand():
    ours, theirs = ([[hits, 4, 4] for hits in row] for row in ([4, 2, 1, 3], [2, 1, 2, 3]))
    comparison = Comparison.of(np.array(ours), np.array(theirs))
    assert (comparison.wins, comparison.losses, comparison.ties) == (2, 1, 1)
    assert (comparison.other_f2, comparison.difference.value) == pytest.approx((0.5, 0.125))


def test_the_command_scores_what_index_gives(corpus, medgist_command):
    results = json.loads(medgist_command("index", corpus, "--format", "json").stdout)
    hits = [
        {each["name"] for each in result["headings"]} & {topic, "Aspirin"}
        for result, topic in zip(results, TOPICS, strict=False)
    ]
    done = medgist_command("evaluate", "headings", corpus, "--format", "json", "--against", "block=Aspirin|Fever")
    report = json.loads(done.stdout)
    assert report["listed"]["recall"]["value"] == pytest.approx(sum(map(len, hits)) / 18)
    assert report["unindexed"] == 1
    assert {name: group["articles"] for name, group in report["groups"].items()} == {
        **{"standard": 4, "non-standard": 2},
        **{"partition 1": 2, "partition 2": 2, "partition 3": 1, "partition 4": 1},
    }
    assert report["against"] == {"block": ["Aspirin", "Fever"]}
    assert report["comparisons"]["all"]["wins"] == sum("Aspirin" in found for found in hits) > 0


def test_the_text_report(corpus, medgist_command):
    lines = medgist_command("evaluate", "headings", corpus, "--limit", 3, "--against", "limit=").stdout.splitlines()
    assert lines[0].startswith("Headings with --limit 3; 90% bootstrap")
    assert lines[4].split()[:3] == ["listed", "6", "3.0"]
    assert "Against the default options, by each article's F2:" in lines


def test_each_tuned_setting_gives_the_figure_that_was_reported(articles, resources):
    tunings = tune_headings(articles, ["k", "ratio", "reduction", "threshold"], Options(), resources, partitions=2)
    for tuning in tunings:
        listed = evaluate_headings(articles, Options.parse(tuning.options), resources).listed
        assert (listed.micro_f1 if tuning.search == "threshold" else listed.f2).value == pytest.approx(tuning.figure)
        assert tuning.figure == max(figure for _, figure in tuning.rounds[-1].trials)
    assert [each.articles for each in tunings[0].rounds] == [3, 6]


def test_tune_prints_the_flags_and_plots(corpus, medgist_command, tmp_path):
    done = medgist_command("tune", "headings", corpus, "--plot", tmp_path / "search.svg")
    assert "Use: --index-text sections --index-sentences " in done.stdout
    assert "Use: --threshold 0." in done.stdout
    assert len(ElementTree.parse(tmp_path / "search.svg").findall(".//{*}polyline")) == 4 + 1


def test_a_corpus_that_cannot_be_scored(articles, resources):
    with pytest.raises(MedgistError, match="no article of the corpus carries MeSH headings"):
        evaluate_headings(articles[-1:], Options(), resources)
    with pytest.raises(MedgistError, match="4 partitions need as many indexed articles, and the corpus has 2"):
        tune_headings(articles[:2], ["k"], Options(), resources)
