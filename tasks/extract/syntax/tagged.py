"""Records of tagged lines, as in MEDLINE text and RIS: "TI  - A title", continued on the lines below."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.feed import Feed
from medgist.tasks.extract.refusals import check_node_count, too_big
from medgist.tasks.extract.syntax.encoding import decode

# The tag is padded to four places, so "ECG - a recording" in a wrapped line is no tag unless it is also unindented.
_TAG = re.compile(r"(?:([A-Z][A-Z0-9 ]{3})-|(PMID|UI|TI|AB|TY|ER) {0,3}-)(?: |$)")


def cut_records(feed: Feed, begins: Callable[[bytes], bool], limits: Limits) -> Iterator[bytes | MedgistError]:
    """Each run of lines from one that `begins` a record up to the next. What precedes the first is passed over."""
    record: bytearray | None = None
    for line in feed.lines(limits):
        if isinstance(line, MedgistError):
            record = None
            yield line
            continue
        line = line.removeprefix(b"\xef\xbb\xbf")  # where files were joined
        if begins(line):
            if record:
                yield bytes(record.rstrip())
            record = bytearray()
        if record is not None:
            record += line + b"\n"
            if len(record) > limits.max_article_bytes:
                record = None
                yield too_big(limits)
    if record:
        yield bytes(record.rstrip())


def parse_tags(content: bytes, limits: Limits) -> dict[str, list[str]]:
    """Each tag's values; none for a tag that is absent. A blank line within a value is a line break in it."""
    check_node_count(content.count(b"\n"), limits)
    values: list[tuple[str, list[str]]] = []
    for line in decode(content).split("\n"):
        if tag := _TAG.match(line):
            values.append(((tag[1] or tag[2]).strip(), [line[tag.end() :].strip()]))
        elif values:
            values[-1][1].append(line.strip() or "\n")
    tags = defaultdict(list)
    for name, lines in values:
        if value := " ".join(lines).strip():
            tags[name].append(value)
    return tags


def first(tags: dict[str, list[str]], *names: str) -> str:
    return next((tags[name][0] for name in names if tags[name]), "")
