"""The errors that many readers raise. `unpack` and `extract` add the file's name and the article's id."""

import re
from itertools import islice

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits, variable_name

# A parsed element or value takes some hundred bytes, so dense markup needs far more memory than its size suggests.
_NODES_ALWAYS_ALLOWED = 1_500_000
_BYTES_A_NODE = 34
_SMALL = 1_000_000  # bytes that take no time to read in full
_SENTENCE_END = re.compile(rb"\.(?<=[a-z]{4}\.)\s+[A-Z][a-z]*\s")


def past_limit(what: str, field: str, limits: Limits) -> MedgistError:
    """`what` has a `{}` for the limit's value."""
    cause = what.format(f"{getattr(limits, field):,}")
    return MedgistError("too-large", f"{cause}; split the input or raise {variable_name(field)}")


def too_big(limits: Limits) -> MedgistError:
    return past_limit("the article is larger than {} bytes", "max_article_bytes", limits)


def too_deep(limits: Limits) -> MedgistError:
    return past_limit("the nesting is more than {} deep", "max_depth", limits)


def too_long(limits: Limits) -> MedgistError:
    return past_limit("the article has more than {} sentences", "max_sentences", limits)


def cut_short(what: str) -> MedgistError:
    return MedgistError("unreadable", f"the {what} is truncated: it ends too soon; download or copy it again")


def check_node_count(count: int, limits: Limits) -> None:
    if count > max(_NODES_ALWAYS_ALLOWED, limits.max_article_bytes // _BYTES_A_NODE):
        raise past_limit("there is more markup than an article of {} bytes may hold", "max_article_bytes", limits)


def check_sentence_ends(content: bytes, limits: Limits, *, slack: float) -> None:
    """Refuses a far too long article before any work is spent on it. `slack` allows for text that will be dropped."""
    most = int(slack * limits.max_sentences)
    if len(content) > _SMALL and next(islice(_SENTENCE_END.finditer(content), most, None), None):
        raise too_long(limits)


def located(error: MedgistError, place: str, id: str) -> MedgistError:
    """The error as the user sees it: one printable line that begins with the place."""
    line = "".join(letter if letter.isprintable() else " " for letter in f"{place}: {error.message}")
    return MedgistError(error.code, line, error.id or id)
