"""Options of MeSH indexing."""

import re
from dataclasses import dataclass
from typing import Literal

from medgist.shared.errors import MedgistError
from medgist.shared.fields import described

IndexText = Literal["auto", "abstract", "sections", "summary", "full"]
DEFAULT_LIMIT = 25

_TREE_NUMBER = re.compile(r"[A-Z](\d\d(\.\d{3})*)?")


@dataclass(frozen=True, kw_only=True)
class IndexOptions:
    limit: int = described(DEFAULT_LIMIT, "The most headings to list, check tags and places included.", least=1)
    threshold: float | None = described(None, "List only headings that score at least this.", least=0, most=1)
    index_text: IndexText = described("auto", "The text that is indexed.")
    indexer: Literal["learned", "mti"] = described("learned", "The learned merge, or the arrangement of NLM's MTI.")
    block: tuple[str, ...] = described((), "A heading or substance never to give: its MeSH identifier or name.")
    keep_trees: tuple[str, ...] = described((), "Give only headings under this MeSH tree number, such as C or C04.")
    drop_trees: tuple[str, ...] = described((), "Give no heading under this MeSH tree number.")
    index_sentences: int | None = described(
        None, "Summarize the indexed text to this many sentences first. The mti indexer's own choice is 93.", least=1
    )
    sub_documents: bool = described(True, "Send each part of the article down the indexing paths by itself.")
    rules_text: Literal["full", "indexed"] = described("full", "The text that is scanned for check tags and places.")

    @property
    def has_filters(self) -> bool:
        """Whether it names headings or subtrees, which only the vocabulary can check."""
        return bool(self.block or self.keep_trees or self.drop_trees)

    def check_indexing(self) -> None:
        """Refuse options that contradict each other."""
        for name, trees in (("keep_trees", self.keep_trees), ("drop_trees", self.drop_trees)):
            for tree in trees:
                if not _TREE_NUMBER.fullmatch(tree):
                    expected = "MeSH tree numbers, such as C, C04 or C04.588"
                    raise MedgistError("bad-request", f"{name} must hold {expected}, not {tree!r:.80}")
