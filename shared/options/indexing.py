"""Options of MeSH indexing."""

from dataclasses import dataclass
from typing import Literal

from medgist.shared.fields import described

IndexText = Literal["auto", "abstract", "sections", "summary", "full"]


@dataclass(frozen=True, kw_only=True)
class IndexOptions:
    limit: int = described(25, "The most headings to list, check tags and places included.", least=1)
    index_text: IndexText = described("auto", "The text that is indexed.")

    def check_indexing(self) -> None:
        """Refuse options that contradict each other."""
