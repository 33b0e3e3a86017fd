"""MeSH records to a vocabulary folder."""

import shutil
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import marisa_trie
import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.errors import MedgistError
from medgist.shared.store import MANIFEST, save_arrays, writing_store
from medgist.shared.terms import ENTRY_TERM, NAME, SYMBOL, TermTable
from medgist.shared.vocabulary import FORMAT, Vocabulary, code_of
from medgist.training.vocabulary.everyday import NOT_ACRONYMS, NOT_CONCEPTS, everyday_names
from medgist.training.vocabulary.records import Record
from medgist.training.vocabulary.variants import forms_of, gene_symbol, keys_of, short_species_name

CREDIT = "Courtesy of the U.S. National Library of Medicine, which does not endorse this product."


class Term(NamedTuple):
    text: str
    concept: int
    kind: int


def compile_vocabulary(
    records: Iterable[Record],
    folder: Path,
    edition: str,
    provenance: Mapping[str, object],
    advance: Callable[[], object] = lambda: None,
) -> None:
    ordered = _merged(records)
    descriptors = [record for record in ordered if record.ui[0] == "D"]
    if not descriptors:
        raise MedgistError("bad-request", "the files hold no descriptor; give NLM's descYYYY.xml too")
    numbers = {record.ui: concept for concept, record in enumerate(descriptors)}
    names = marisa_trie.Trie((record.name for record in ordered), num_tries=8)
    owners = {number: concept for concept, record in enumerate(descriptors) for number in record.tree_numbers}
    trees = marisa_trie.Trie(owners)
    mapped = [[numbers[ui] for ui in dict.fromkeys(record.mapped_to) if ui in numbers] for record in ordered]
    table = _with_terms(TermTable.empty(), _terms_by_precedence(ordered), _misleading_keys(), advance)
    table = _with_terms(table, _everyday_terms(descriptors), set())
    arrays: dict[str, Array] = {
        "codes": np.array([code_of(record.ui) for record in ordered], np.uint32),
        "name_keys": np.array([names[record.name] for record in ordered], np.uint32),
        "depths": np.array([_depth(record) for record in descriptors], np.uint8),
        "tree_owners": np.array([owners[trees.restore_key(key)] for key in range(len(trees))], np.int32),
        **_ragged("tree", [[trees[number] for number in record.tree_numbers] for record in descriptors], np.int32),
        **_ragged("parent", [_parents(record, owners) for record in descriptors], np.int32),
        **_ragged("mapped", mapped, np.min_scalar_type(-len(descriptors))),
        **_table_arrays(table),
    }
    counts = {"descriptors": len(descriptors), "supplementary": len(ordered) - len(descriptors)}
    with writing_store(folder, FORMAT, {"edition": edition, **counts, "credit": CREDIT, **provenance}) as draft:
        save_arrays(draft, arrays)
        names.save(str(draft / "names.marisa"))
        trees.save(str(draft / "trees.marisa"))


def add_synonyms(vocabulary: Vocabulary, synonyms: Sequence[tuple[str, int]], folder: Path, source: str) -> None:
    """Write the vocabulary with more terms, which win over MeSH's own."""
    table = _with_terms(vocabulary.terms, (Term(text, concept, ENTRY_TERM) for text, concept in synonyms), set())
    details = {k: v for k, v in vocabulary.store.manifest.items() if k not in ("kind", "format", "fingerprint")}
    details["synonyms"] = [*details.get("synonyms", []), source]
    with writing_store(folder, FORMAT, details) as draft:
        for path in vocabulary.folder.iterdir():
            if path.name != MANIFEST:
                shutil.copyfile(path, draft / path.name)
        save_arrays(draft, _table_arrays(table))


def _merged(records: Iterable[Record]) -> list[Record]:
    merged: dict[str, Record] = {}
    for record in records:
        if earlier := merged.get(record.ui):
            record = replace(record if record.name else earlier, terms=earlier.terms + record.terms)
        merged[record.ui] = record
    return sorted((record for record in merged.values() if record.name), key=lambda record: code_of(record.ui) or 0)


def _terms_by_precedence(records: Sequence[Record]) -> Iterator[Term]:
    """Descriptors before publication types before supplementary concepts, and names before entry terms."""
    subjects, publication_types, supplementary = [], [], []
    for concept, record in enumerate(records):
        if record.ui[0] == "C":
            supplementary.append((concept, record))
        elif record.tree_numbers and all(number[0] == "V" for number in record.tree_numbers):
            publication_types.append((concept, record))
        else:
            subjects.append((concept, record))
    yield from _terms_of(subjects)
    yield from _species_terms(subjects)
    # One word is not enough to name a publication type: Table, Form, Index, Review.
    yield from (term for term in _terms_of(publication_types) if not term.text.isalpha())
    # Nor does "German" name the record "German people".
    peoples = {concept for concept, record in supplementary if record.name.endswith(" people")}
    yield from (term for term in _terms_of(supplementary) if " " in term.text or term.concept not in peoples)
    yield from (
        Term(symbol, concept, SYMBOL) for concept, record in supplementary if (symbol := gene_symbol(record.name))
    )


def _terms_of(records: Sequence[tuple[int, Record]]) -> Iterator[Term]:
    yield from (Term(record.name, concept, NAME) for concept, record in records)
    yield from (Term(text, concept, ENTRY_TERM) for concept, record in records for text in record.terms)


def _species_terms(records: Sequence[tuple[int, Record]]) -> Iterator[Term]:
    """Such as "S. aureus", where only one organism can be meant."""
    organisms = defaultdict(list)
    for concept, record in records:
        if any(number[0] == "B" for number in record.tree_numbers) and (short := short_species_name(record.name)):
            organisms[short].append(concept)
    for short, concepts in organisms.items():
        if len(concepts) == 1:
            yield Term(short, concepts[0], ENTRY_TERM)


def _everyday_terms(descriptors: Sequence[Record]) -> Iterator[Term]:
    names = everyday_names()
    for concept, record in enumerate(descriptors):
        yield from (Term(text, concept, ENTRY_TERM) for text in names.get(record.name, ()))


def _misleading_keys() -> set[int]:
    acronyms = {keys_of(acronym, with_case=True)[-1] for acronym in NOT_ACRONYMS}
    return acronyms | {keys_of(phrase)[-1] for phrase in NOT_CONCEPTS}


def _with_terms(
    table: TermTable, terms: Iterable[Term], misleading: set[int], advance: Callable[[], object] = lambda: None
) -> TermTable:
    keys, prefixes, concepts, kinds = array("Q"), array("Q"), array("I"), array("B")
    for term in terms:
        for form, kind in forms_of(term.text, term.kind):
            form_keys = keys_of(form, with_case=kind == SYMBOL)
            if form_keys and form_keys[-1] not in misleading and (not misleading or _is_distinctive(form)):
                keys.append(form_keys[-1])
                prefixes.extend(form_keys[:-1])
                concepts.append(term.concept)
                kinds.append(kind)
        advance()
    return table.extended(*(np.array(values) for values in (keys, concepts, kinds, prefixes)))


def _is_distinctive(form: str) -> bool:
    """Not a number, nor a letter or two with one: "A 23", "S-1" and "pH 6" are far more often something else."""
    letters = sum(map(str.isalpha, form))
    digits = sum(map(str.isdigit, form))
    return letters > 2 or (letters == 2 and (form.isalpha() or form.isupper())) or (letters > 0 and digits > 3)


def _depth(record: Record) -> int:
    return max((number.count(".") + 1 for number in record.tree_numbers), default=1)


def _parents(record: Record, owners: dict[str, int]) -> list[int]:
    above = (number.rpartition(".")[0] for number in record.tree_numbers)
    return sorted({owners[number] for number in above if number in owners})


def _ragged(name: str, lists: Sequence[Sequence[int]], dtype: np.typing.DTypeLike) -> dict[str, Array]:
    starts = np.cumsum([0, *map(len, lists)], dtype=np.int32)
    return {f"{name}_starts": starts, f"{name}_values": np.fromiter(chain.from_iterable(lists), dtype)}


def _table_arrays(table: TermTable) -> dict[str, Array]:
    return {"term_entries": table.entries, "term_filter": table.term_filter, "prefix_filter": table.prefix_filter}
