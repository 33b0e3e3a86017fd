"""The groups `train`, `evaluate` and `tune`, each with a command for summaries and one for headings."""

from medgist.cli import LazyGroup

train = LazyGroup(
    "train",
    {
        "Commands": {
            "summarizer": ("summarizer:train", "Learn from articles with extracts or reference summaries."),
            "indexer": ("indexer:train", "Learn from articles with MeSH headings."),
        }
    },
    help="Learn a model from a corpus, for --model and the workers' settings.",
)
evaluate = LazyGroup(
    "evaluate",
    {
        "Commands": {
            "summaries": ("summarizer:evaluate", "Compare the methods by precision, recall and ROUGE."),
            "headings": ("indexer:evaluate", "Score the headings against those that the articles carry."),
        }
    },
    help="Score medgist on a corpus with known answers.",
)
tune = LazyGroup(
    "tune",
    {
        "Commands": {
            "summaries": ("summarizer:tune", "The best settings of the summary methods."),
            "headings": ("indexer:tune", "The best length of the indexed text, and the best threshold."),
        }
    },
    help="Search for the settings that suit a corpus.",
)
