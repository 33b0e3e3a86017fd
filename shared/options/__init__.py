"""What a caller may choose for one article: the same names on the command line, in Python, JSON and queries."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Self

from medgist.shared.errors import MedgistError
from medgist.shared.fields import described, specs_of
from medgist.shared.options.indexing import IndexOptions
from medgist.shared.options.summary import SummaryOptions

__all__ = ["ArticleOptions", "IndexOptions", "Options", "SummaryOptions"]


@dataclass(frozen=True, kw_only=True)
class ArticleOptions:
    include_article: bool = described(False, "Add the article's sections, as `extract` gives them, to the result.")


@dataclass(frozen=True, kw_only=True)
class Options(ArticleOptions, IndexOptions, SummaryOptions):
    @classmethod
    def parse(cls, given: Mapping[str, object], *, queued: bool = False) -> Self:
        """Check options that came from outside, as values or as text. None stands for the default."""
        specs = specs_of(cls)
        for name in given.keys() - specs.keys():
            close = get_close_matches(str(name).replace("-", "_"), specs, n=1)
            remedy = f"did you mean {close[0]}?" if close else "the options are " + ", ".join(specs)
            raise MedgistError("bad-request", f"unknown option {name!r:.80}; {remedy}")
        options = cls(**{name: specs[name].parse(value, name) for name, value in given.items()})
        options.check_summary(queued=queued)
        options.check_indexing()
        return options

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults, as JSON values."""
        values = ((spec, getattr(self, name)) for name, spec in specs_of(type(self)).items())
        return {
            spec.name: list(value) if spec.kind is tuple else value for spec, value in values if value != spec.default
        }
