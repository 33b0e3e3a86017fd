"""A summarizer of sumy's, as its README sets one up: English stemmer and stop words. Sentences come ready split.

An input is a list of sentences. The answer is their positions, best first.
"""

import sys
from typing import Any

from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.lsa import LsaSummarizer
from sumy.summarizers.luhn import LuhnSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

from benchmarks.timing import time_tool

SUMMARIZERS = {
    "LexRank": LexRankSummarizer,
    "LSA": LsaSummarizer,
    "TextRank": TextRankSummarizer,
    "Luhn": LuhnSummarizer,
}
TOKENIZER = Tokenizer("english")


def rank(summarizer: Any, sentences: list[str]) -> list[int]:
    order: list[int] = []

    # In place of a count, sumy takes a function that chooses from the ranked sentences.
    def note(ranked: list[Any]) -> list[Any]:
        order.extend(each.order for each in ranked)
        return []

    summarizer(ObjectDocumentModel([Paragraph([Sentence(text, TOKENIZER) for text in sentences])]), note)
    return order


def main(name: str) -> None:
    summarizer = SUMMARIZERS[name](Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    time_tool(lambda articles: [rank(summarizer, sentences) for sentences in articles])


if __name__ == "__main__":
    main(sys.argv[1])
