"""sumy's LexRank as its README sets it up: English stemmer and stop words. It is given the sentences, ready split.

An input has `sentences` and `words`. The answer is the positions of the best sentences that fit in those words.
"""

from typing import Any

from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

from benchmarks.timing import time_tool

TOKENIZER = Tokenizer("english")
SUMMARIZER = LexRankSummarizer(Stemmer("english"))
SUMMARIZER.stop_words = get_stop_words("english")


def summarize(sentences: list[str], words: int) -> list[int]:
    chosen: list[int] = []

    def fill(ranked: list[Any]) -> list[Any]:
        room = words
        for each in ranked:
            length = len(sentences[each.order].split())
            if length <= room or not chosen:
                chosen.append(each.order)
                room -= length
        return []

    SUMMARIZER(ObjectDocumentModel([Paragraph([Sentence(text, TOKENIZER) for text in sentences])]), fill)
    return sorted(chosen)


if __name__ == "__main__":
    time_tool(lambda articles: [summarize(article["sentences"], article["words"]) for article in articles])
