import json

import msgspec
import numpy as np
import pytest

from medgist.shared import codec
from medgist.shared.article import Labels
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.tasks.assemble import select
from medgist.tasks.rank import RANKERS, rank
from medgist.tasks.rank.learned.network import probability
from medgist.tasks.rank.model import SummarizerModel
from medgist.tasks.vectorize import vectorize
from medgist.training.summarizer import fit_summarizer
from medgist.training.summarizer.examples import example_of, examples_of
from medgist.training.summarizer.networks import Recipe, fit_network
from support.summaries import article_of, filler, story, story_with_reference

BODY = ["The trial enrolled 90 adults.", "Aspirin lowered fever in a day.", "Nobody fell ill.", "Costs were small."]


def examples(records, vocabulary):
    def labels(record):
        return Labels(tuple(map(tuple, record.get("extracts", ()))), tuple(record.get("references", ())))

    return examples_of([article_of(each["sentences"], labels=labels(each)) for each in records], vocabulary, print)


def summarize(texts, model, vocabulary, **options):
    article, options = article_of(texts), Options.parse(options)
    vectors = vectorize(article, vocabulary)
    return sorted(select(article, vectors, rank(article, vectors, options, model), options, model))


def test_a_reference_becomes_the_sentences_that_best_match_its_own(vocabulary):
    references = ("The costs were small. Fever was lowered by aspirin.", "Aspirin lowered fever. Aspirin lowered it.")
    example = example_of(article_of(BODY, labels=Labels(references=references)), vocabulary)
    assert example.extracts == ((1, 3), (1,))
    assert example.votes.tolist() == [0, 1, 0, 0.5]


def test_without_labels_the_abstract_is_the_reference_and_leaves_the_article(vocabulary):
    example = example_of(article_of(("abstract", ["In all, 90 adults enrolled."]), BODY), vocabulary)
    assert [each.text for each in example.article.sentences] == BODY
    assert (example.extracts, example.genre) == (((0,),), "research")


def test_articles_without_a_summary_are_left_out_with_a_warning(vocabulary):
    warnings = []
    articles = [article_of(BODY), article_of(BODY, labels=Labels(extracts=((0,),))), article_of(("abstract", BODY))]
    assert len(examples_of(articles, vocabulary, warnings.append)) == 1
    assert "left out 2" in warnings[0]
    with pytest.raises(MedgistError, match="no article of the corpus has a summary"):
        examples_of(articles[:1], vocabulary, warnings.append)


@pytest.mark.parametrize("make", [story, story_with_reference])
def test_the_default_ranker_learns_what_a_corpus_values(resources, vocabulary, make):
    model, details = fit_summarizer(
        examples(map(make, range(40)), vocabulary), lambda: resources.summarizer, bag_size=50
    )
    unseen = [story(seed) for seed in range(100, 110)]

    def hits(model):
        return sum(
            len({*summarize(s["sentences"], model, vocabulary, sentences=2)} & {*s["extracts"][0]}) for s in unseen
        )

    assert hits(model) >= 17
    assert hits(resources.summarizer) <= 10
    assert details == {"articles": {"news": 40}, "bag_size": 50}
    assert model.learned["research"] is resources.summarizer.learned["research"]
    assert (model.learned["news"].phrase_model is None) == (make is story)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("texts", [["Aspirin."], ["?"], BODY])
def test_the_smallest_corpus_gives_a_working_model_and_always_the_same(resources, vocabulary, texts):
    corpus = examples([{"sentences": texts, "extracts": [[0]]}] * 3, vocabulary)
    model, again = (fit_summarizer(corpus, lambda: resources.summarizer, bag_size=1)[0] for _ in range(2))
    assert codec.encode(model) == codec.encode(again)
    for method in RANKERS:
        assert len(summarize(filler(0, 9), model, vocabulary, method=method, sentences=3)) == 3


def test_too_small_a_corpus_is_refused(resources, vocabulary):
    with pytest.raises(MedgistError, match=r"at least 3 .* has 2 news and 0 research"):
        fit_summarizer(examples(map(story, range(2)), vocabulary), lambda: resources.summarizer)


def test_a_network_learns_what_no_line_separates():
    samples = np.random.default_rng(0).standard_normal((2000, 2)).astype(np.float32)
    targets = samples.prod(axis=1, keepdims=True) > 0
    network = fit_network(samples, targets, Recipe((16, 8), epochs=20, batch=64, rate=0.02))
    assert np.mean((probability(network.predict(samples)) > 0.5) == targets) > 0.95


def test_a_damaged_model_names_its_file(resources, tmp_path):
    resources.summarizer.save(tmp_path, {})
    assert codec.encode(SummarizerModel.open(tmp_path)) == codec.encode(resources.summarizer)
    np.save(tmp_path / "parameters.npy", np.frombuffer(msgspec.msgpack.encode({"bagging": 1}), np.uint8))
    with pytest.raises(MedgistError, match=r"parameters\.npy is missing or damaged"):
        SummarizerModel.open(tmp_path)


def test_a_trained_model_serves_the_command_line(medgist_command, tmp_path):
    corpus, folder = tmp_path / "corpus.jsonl", tmp_path / "model"
    corpus.write_text("".join(json.dumps(story(seed)) + "\n" for seed in range(30)))
    trained = medgist_command("train", "summarizer", corpus, "--out", folder, "--bag-size", 20)
    assert trained.returncode == 0, trained.stderr
    manifest = json.loads((folder / "manifest.json").read_text())
    assert (manifest["format"], manifest["articles"]) == (1, {"news": 30})
    assert str(tmp_path) not in json.dumps(manifest)

    arguments = ("summarize", "-", "--sentences", 1, "--format", "jsonl", "--model", folder)
    result = json.loads(medgist_command(*arguments, input=json.dumps(story(99))).stdout)
    assert "zeppelin" in result["summary"]["text"]
    assert result["versions"]["models"].startswith(manifest["fingerprint"][:8])
