"""Count how indexers use each heading: when it is named, with which concepts, and beside which other headings."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from medgist.shared.arrays import Array
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index import standing
from medgist.tasks.index.cues import Rules
from medgist.tasks.index.merging.sheet import Sheet
from medgist.tasks.index.paths.concepts import Named, name_shares
from medgist.tasks.index.postings import Postings
from medgist.tasks.index.records import Signal
from medgist.tasks.index.tables import Habits, Names
from medgist.tasks.index.terms import CONCEPT, keys_of
from medgist.training.indexer.examples import UNKNOWN, Example, label_matrix, matrix_of, weights_of

# A rate is drawn towards that of the heading's siblings, and theirs towards their subtree's, as by this many articles.
OWN_PRIOR, SIBLING_PRIOR, SUBTREE_PRIOR = 2.5, 8, 20
ASSOCIATIONS, COMPANIONS = 14, 14  # for each concept; for each heading
SPARE_GROUP = 0  # of a heading that is newer than the model
COMMON_HEADINGS = 250


def standings_of(example: Example, names: Names, vocabulary: Vocabulary) -> Array:
    """The cells that the article counts in, of a table by heading and standing."""
    opening, *body = (Named(part, vocabulary) for part in example.parts)
    rows, shares = name_shares(example.parts[0], opening.headings, names)["name_share"]
    signals = opening.tallies() | opening.details()
    signals["name_share"] = Signal.of(rows, shares).where(shares > standing.WHOLE_NAME)
    later = [tallies[name] for tallies in map(Named.tallies, body) for name in ("count", "mapped")]
    headings = np.unique(np.concatenate([signal.headings for signal in (*signals.values(), *later)]))
    sheet = Sheet(headings, vocabulary.descriptor_count)
    first = standing.opening_standings({name: sheet.column(signal) for name, signal in signals.items()})
    second = standing.body_standings(sum(map(sheet.column, later), np.zeros(len(sheet))), first)
    cells = [(headings * standing.STANDINGS + each)[each != standing.ABSENT] for each in (first, second)]
    return np.concatenate(cells).astype(np.int32)


def count_habits(examples: Sequence[Example], standings: Sequence[Array], names: Names, rules: Rules) -> Habits:
    vocabulary = rules.vocabulary
    labels, weights = label_matrix(examples, vocabulary), weights_of(examples)
    frequencies = weights @ labels
    seen, given = _tally(examples, standings, frequencies)
    subtrees = _subtrees(vocabulary)
    named = matrix_of([np.unique(example.parts[0].mentions.concepts) for example in examples], len(vocabulary))
    return Habits(
        _with_blank(_rates(seen, given, subtrees, vocabulary), frequencies),
        _with_blank(np.log1p(seen), frequencies),
        _with_blank(_profiles(examples, labels, given, names, rules), frequencies),
        _groups(frequencies, subtrees),
        _chances(named, labels, weights, keys_of(vocabulary.codes, CONCEPT), ASSOCIATIONS),
        _chances(labels, labels, weights, np.arange(labels.shape[1], dtype=np.int32), COMPANIONS),
    )


def _tally(examples: Sequence[Example], standings: Sequence[Array], frequencies: Array) -> tuple[Array, Array]:
    """By heading and standing: the weight of the articles, and of those that were given the heading."""
    cells, weights = np.concatenate(standings), weights_of(examples).repeat(list(map(len, standings)))
    labelled = np.arange(len(examples)).repeat([len(example.headings) for example in examples]) * len(frequencies)
    pairs = np.arange(len(examples)).repeat(list(map(len, standings))) * len(frequencies) + cells // standing.STANDINGS
    hits = np.isin(pairs, labelled + np.concatenate([example.headings for example in examples]))
    shape = (len(frequencies), standing.STANDINGS)
    seen, given = (np.bincount(cells, each, shape[0] * shape[1]).reshape(shape) for each in (weights, weights * hits))
    seen[:, standing.ABSENT] = weights_of(examples).sum() - seen[:, : standing.BODY_ONCE].sum(axis=1)
    given[:, standing.ABSENT] = frequencies - given[:, : standing.BODY_ONCE].sum(axis=1)
    return np.maximum(seen, 0), np.maximum(given, 0)


def _rates(seen: Array, given: Array, subtrees: Array, vocabulary: Vocabulary) -> Array:
    # A heading that is named everywhere must not speak for all its relatives.
    damping = 1 / np.maximum(seen / 10, 1)
    counts, hits = seen * damping, given * damping
    overall = (hits.sum(axis=0) + 0.1) / (counts.sum(axis=0) + 1)
    in_subtree = matrix_of(list(subtrees[:, None]), subtrees.max() + 1)
    parents = matrix_of([vocabulary.parents[heading] for heading in range(len(seen))], len(seen))
    rates = overall
    for members, prior in ((in_subtree, SUBTREE_PRIOR), (parents, SIBLING_PRIOR)):
        rates = (members @ (members.T @ hits) + prior * rates) / (members @ (members.T @ counts) + prior)
    rates = np.clip((given + OWN_PRIOR * rates) / (seen + OWN_PRIOR), 1e-6, 0.999)
    return np.log(rates / (1 - rates))


def _profiles(examples: Sequence[Example], labels: sparse.csr_array, given: Array, names: Names, rules: Rules) -> Array:
    vocabulary, weights = rules.vocabulary, weights_of(examples)
    frequencies = weights @ labels
    typical = np.array([example.role.source == 0 for example in examples]) @ labels
    major = matrix_of([example.headings[example.major == 1] for example in examples], len(frequencies))
    judged = matrix_of([example.headings[example.major != UNKNOWN] for example in examples], len(frequencies))
    columns = [
        np.log1p(frequencies),
        np.log1p(typical),
        frequencies == 0,
        (given[:, standing.NESTED : standing.BODY_ONCE].sum(axis=1) + 1) / (frequencies + 2),
        (weights @ major + 1) / (weights @ judged + 3),
        vocabulary.depths,
        np.log1p(np.bincount(vocabulary.parents.values, minlength=len(frequencies))),
        np.log1p(np.diff(names.starts[:-1])),
        rules.is_tag,
        rules.is_place,
    ]
    return np.array(columns, np.float32).T


def _with_blank(table: Array, frequencies: Array) -> Array:
    """A heading that is newer than the model is like one that training never saw."""
    blank = np.median(table[frequencies == frequencies.min()], axis=0)
    return np.vstack([table, blank]).astype(np.float16)


def _subtrees(vocabulary: Vocabulary) -> Array:
    """For each heading, a number for the top level of its first tree number: C04, D12."""
    tops = [min(vocabulary.tree_numbers(heading), default="")[:3] for heading in range(vocabulary.descriptor_count)]
    return np.unique(tops, return_inverse=True)[1]


def _groups(frequencies: Array, subtrees: Array) -> Array:
    groups = subtrees + SPARE_GROUP + 1
    common = (-frequencies).argsort(kind="stable")[:COMMON_HEADINGS]
    groups[common] = groups.max() + 1 + np.arange(len(common))
    return np.append(groups, SPARE_GROUP).astype(np.int16)


def _chances(causes: sparse.csr_array, labels: sparse.csr_array, weights: Array, keys: Array, most: int) -> Postings:
    """For each column of `causes`, the other headings that it makes likeliest, if they met in two articles or more."""
    weighted = sparse.csr_array(labels * weights[:, None])
    together = (causes.T @ weighted).multiply((causes.T @ labels) > 1).tocoo()
    chances = together.data / ((weights @ causes)[together.row] + 1.5)
    usual = (weights @ labels / weights.sum())[together.col]
    gains = chances - 2 * usual
    kept = ((gains > 0.02) & (together.row != together.col)).nonzero()[0]
    kept = kept[np.lexsort((-gains[kept], keys[together.row[kept]]))]
    sorted_keys = keys[together.row[kept]]
    kept = kept[np.arange(len(kept)) - sorted_keys.searchsorted(sorted_keys) < most]
    distinct, firsts = np.unique(keys[together.row[kept]], return_index=True)
    starts = np.append(firsts, len(kept)).astype(np.int32)
    return Postings(distinct, starts, together.col[kept].astype(np.uint16), chances[kept].astype(np.float16))
