"""The words of the headings' names."""

from collections import Counter

import numpy as np

from medgist.shared.vocabulary import Vocabulary
from medgist.shared.words import stem_hash, tokenize
from medgist.shared.words.common import STOP_WORDS
from medgist.tasks.index.postings import Postings
from medgist.tasks.index.tables import Names
from medgist.tasks.index.terms import WORD, keys_of


def index_names(vocabulary: Vocabulary) -> Names:
    """A word weighs the more, the fewer names hold it."""
    names = [
        sorted({stem_hash(word) for word in tokenize(vocabulary.name(heading)) if _is_content(word)})
        for heading in range(vocabulary.descriptor_count)
    ]
    frequencies = Counter(word for name in names for word in name)
    lengths = [*map(len, names), 0]
    rows = np.arange(len(lengths)).repeat(lengths)
    weights = np.log(len(names) / np.array([frequencies[word] for name in names for word in name])) + 1
    shares = (weights / np.bincount(rows, weights)[rows]).astype(np.float16)
    words = keys_of(np.array([word for name in names for word in name], np.uint64), WORD)
    order = words.argsort(kind="stable")
    keys, firsts = np.unique(words[order], return_index=True)
    by_word = Postings(
        keys, np.append(firsts, len(words)).astype(np.int32), rows[order].astype(np.uint16), shares[order]
    )
    return Names(by_word, np.cumsum([0, *lengths]).astype(np.int32), words, shares)


def _is_content(word: str) -> bool:
    return word.lower() not in STOP_WORDS and not word.isdigit()
