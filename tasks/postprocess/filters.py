"""Which concepts the user wants at all."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index.block_list import find_blocked
from medgist.tasks.index.model import Indexer


@dataclass(frozen=True)
class Filter:
    in_trees: Array  # for each descriptor
    allowed: Array  # likewise: in those trees, and not blocked
    blocked: frozenset[int]  # supplementary concepts too
    narrows: bool  # whether only some subtrees are kept


def filter_of(options: Options, indexer: Indexer) -> Filter:
    return _filter(options.block, options.keep_trees, options.drop_trees, indexer)


@lru_cache(maxsize=8)
def _filter(block: tuple[str, ...], keep: tuple[str, ...], drop: tuple[str, ...], indexer: Indexer) -> Filter:
    vocabulary = indexer.vocabulary
    in_trees = indexer.is_heading & ~_under(drop, "drop_trees", vocabulary)
    if keep:
        in_trees &= _under(keep, "keep_trees", vocabulary)
    blocked = indexer.blocked.union(*(find_blocked(text, vocabulary, "block") for text in block))
    allowed = in_trees.copy()
    allowed[[concept for concept in blocked if concept < len(allowed)]] = False
    return Filter(in_trees, allowed, blocked, bool(keep))


def _under(trees: tuple[str, ...], option: str, vocabulary: Vocabulary) -> Array:
    inside = np.zeros(vocabulary.descriptor_count, bool)
    for tree in trees:
        subtree = vocabulary.under(tree)
        if not subtree.any():
            remedy = "look its number up in NLM's MeSH Browser"
            raise MedgistError("bad-request", f"{option}: MeSH {vocabulary.edition} has no subtree {tree}; {remedy}")
        inside |= subtree
    return inside
