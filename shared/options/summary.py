"""Options of ranking and selection."""

from dataclasses import dataclass
from typing import Literal

from medgist.shared.errors import MedgistError
from medgist.shared.fields import described

Method = Literal["auto", "bagging", "lsa-trm", "learned", "mead", "lead"]


@dataclass(frozen=True, kw_only=True)
class SummaryOptions:
    method: Method = described("auto", "The ranker.")
    sentences: int | None = described(None, "Length: this many sentences.", least=1)
    ratio: float | None = described(None, "Length: this share of the sentences, rounded up.", least=0, most=1)
    words: int | None = described(None, "Length: whole sentences, this many words at most.", least=1)
    level: Literal["document", "journal"] = described("document", "LSA+TRM: one matrix an article, or one for all.")
    explain: bool = described(False, "Give every sentence its score and what drove it.")

    def check_summary(self, *, queued: bool) -> None:
        """Refuse options that contradict each other."""
        if queued and self.level == "journal":
            raise MedgistError("bad-request", "level journal needs all articles at once; use `medgist process`")
