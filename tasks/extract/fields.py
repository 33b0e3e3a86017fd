"""A record's fields, from JSON or a table's row, into a draft."""

import base64
import binascii
import io
import re
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, islice
from typing import Any

from medgist.shared.article import KnownHeading, Labels
from medgist.shared.errors import MedgistError
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.identifiers import ID_KINDS, normal_date
from medgist.tasks.extract.mesh_labels import known_heading
from medgist.tasks.extract.prose.abstracts import add_abstract
from medgist.tasks.extract.prose.fragments import without_tags
from medgist.tasks.extract.prose.layout import add_text, unwrapped
from medgist.tasks.extract.readers import reader
from medgist.tasks.extract.syntax.encoding import storable
from medgist.tasks.extract.syntax.json import storable_value
from medgist.tasks.extract.unpacking import unpack

# medgist's own name first, then those of PubMed, Europe PMC, Scopus, Web of Science, Embase, Zotero and Covidence.
_NAMES = {
    "id": "id identifier recordid articleid docid documentid paperid uid key",
    "title": "title articletitle documenttitle primarytitle papertitle headline ti",
    "abstract": "abstract abstracttext abstractnote abstracts ab",
    "text": "text fulltext body bodytext articletext articlebody",
    "content": "content",
    "sentences": "sentences",
    "pmid": "pmid pubmedid medlinepmid pubmed pm",
    "pmcid": "pmcid pmc",
    "doi": "doi di",
    "journal": "journal journaltitle sourcetitle publicationtitle journalbook journalname so",
    "date": "date publicationdate pubdate firstpublicationdate year publicationyear pubyear py",
    "url": "url link",
    "meta": "meta",
    "extracts": "extracts",
    "references": "references",
    "mesh": "mesh meshterms meshheadings meshmajor",
}
_FIELDS = {name: (field, rank) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}
TEXT_FIELDS = ("title", "abstract", "text", "content", "sentences")
_BASE64 = ("JVBERi0", "UEsDB", "H4sI")  # PDF, .docx, gzip


@lru_cache(maxsize=1024)
def field_named(name: str) -> tuple[str, int] | None:
    """The field that a key or a column's name stands for, and its rank among that field's names."""
    return _FIELDS.get(re.sub(r"[\W_]", "", name.lower()))


def read_record(record: dict[str, Any], draft: Draft) -> None:
    named = [
        (found, value) for key, value in record.items() if (found := field_named(key[:60])) and value not in (None, "")
    ]
    fields = {field: value for (field, _), value in sorted(named, key=lambda item: item[0], reverse=True)}
    draft.name(_scalar(fields.get("id")))
    for kind in ID_KINDS:
        draft.identify(kind, _scalar(fields.get(kind)))
    if not fields.keys() & TEXT_FIELDS:
        raise _without_text(record)
    if _are_columns(fields):
        remedy = 'give a record for each article, as pandas does with orient="records"'
        raise MedgistError("unreadable", f"the JSON holds a table by columns; {remedy}")
    if not isinstance(fields.get("meta", {}), dict):
        raise MedgistError("unreadable", '"meta" must be an object, such as {"batch": 7}')
    first, kept = _read_text(fields, draft)
    draft.title = without_tags(_text(fields, "title")).strip() or draft.title
    draft.journal = _scalar(fields.get("journal")) or draft.journal
    draft.date = max(draft.date or "", normal_date(_scalar(fields.get("date"))) or "", key=len) or None
    draft.url = _scalar(fields.get("url")) or draft.url
    draft.meta = storable_value(fields.get("meta", {}))
    mesh = _mesh(fields.get("mesh")) or draft.labels.mesh
    draft.labels = Labels(_extracts(fields.get("extracts", []), first, kept), _references(fields), mesh)


def _are_columns(fields: dict[str, Any]) -> bool:
    titles, texts = fields.get("title"), fields.get("abstract", fields.get("text"))
    if isinstance(titles, dict):
        return "0" in titles
    return isinstance(titles, list) and isinstance(texts, list) and len(titles) == len(texts) > 1


def _read_text(fields: dict[str, Any], draft: Draft) -> tuple[int, list[bool] | None]:
    """Gives the position at which the record's `sentences` begin, and which of them are not blank."""
    content, abstract, text = (_text(fields, name) for name in ("content", "abstract", "text"))
    if abstract and "<abstract" not in content:
        add_abstract(draft, unwrapped(without_tags(abstract)))
    if content.strip():
        _read_content(content, draft)
    sentences = fields.get("sentences", [])
    if not isinstance(sentences, list) or not all(isinstance(sentence, str) for sentence in sentences):
        raise MedgistError("unreadable", '"sentences" must be a list of texts; put running text under "text"')
    if text and (not sentences or "".join(text.split()) != "".join("".join(sentences).split())):
        add_text(draft, without_tags(text, may_cite=True), find_title=False)
    if not sentences:
        return 0, None
    first = draft.sentence_count
    sentences = [storable(sentence) for sentence in sentences]
    draft.add_sentences("untitled", (), [sentence for sentence in sentences if sentence.strip()])
    return first, [bool(sentence.strip()) for sentence in sentences]


def _read_content(content: str, draft: Draft) -> None:
    data = content.encode(errors="ignore")
    if content.startswith(_BASE64):
        try:
            data = base64.b64decode(data)
        except binascii.Error:
            raise MedgistError("unreadable", 'the Base64 in "content" is damaged; encode the file again') from None
    limits = replace(draft.limits, max_unpacked_bytes=draft.limits.max_article_bytes)
    first, *others = islice(unpack(io.BytesIO(data), '"content"', limits, message=True), 2)
    for item in (first, *others):
        if isinstance(item, MedgistError):
            raise MedgistError(item.code, item.message)
    if others:
        raise MedgistError("unreadable", '"content" holds several articles; give each a record of its own')
    assert not isinstance(first, MedgistError)
    own_id = draft.id
    reader(first.format).read(first.content, draft)
    draft.id = own_id or draft.id


def _without_text(record: dict[str, Any]) -> MedgistError:
    if said := _scalar(record.get("error")):
        return MedgistError(
            "empty", f'this is a service\'s error reply, with no article ("{said:.200}"); download it again'
        )
    keys = ", ".join(f"{key:.30}" for key in islice(record, 8)) or "nothing"
    return MedgistError("empty", f"the record has no text (it has {keys}); fill one of {', '.join(TEXT_FIELDS)}")


def _scalar(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # a data frame turns a column of ids with gaps into floats
    return str(value) if isinstance(value, str | int | float) and value == value else ""


def _text(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name, "")
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "\n\n".join(value)
    if isinstance(value, dict | list):
        raise MedgistError("unreadable", f'"{name}" must be a text or a list of paragraphs; flatten it')
    return _scalar(value)


def _extracts(value: Any, first: int, kept: list[bool] | None) -> tuple[tuple[int, ...], ...]:
    lists = [value] if isinstance(value, list) and value and type(value[0]) is int else value
    count = 2**31 if kept is None else len(kept)
    if not isinstance(lists, list) or not all(
        isinstance(extract, list) and all(type(at) is int and 0 <= at < count for at in extract) for extract in lists
    ):
        raise MedgistError("unreadable", '"extracts" must be lists of sentence positions, from 0, such as [[0, 3]]')
    if kept is None:
        return tuple(map(tuple, lists))
    positions = list(accumulate(kept, initial=first))
    return tuple(tuple(positions[at] for at in extract if kept[at]) for extract in lists)


def _references(fields: dict[str, Any]) -> tuple[str, ...]:
    """Other tools put a bibliography of objects under this name; that is passed over."""
    value = fields.get("references")
    return tuple(storable(text) for text in (value if isinstance(value, list) else [value]) if isinstance(text, str))


def _mesh(value: Any) -> tuple[KnownHeading, ...]:
    entries = re.split(r"[;|\n]", value) if isinstance(value, str) else value if isinstance(value, list) else []
    headings = []
    for entry in entries:
        if isinstance(entry, dict):
            ui, name, major = (
                storable(_scalar(entry.get("ui"))),
                storable(_scalar(entry.get("name"))),
                entry.get("major"),
            )
            headings.append(KnownHeading(ui, name, major if isinstance(major, bool) else None))
        elif isinstance(entry, str):
            headings.append(known_heading(storable(entry), starred=any("*" in str(other) for other in entries[:100])))
    return tuple(heading for heading in headings if heading.ui or heading.name)
