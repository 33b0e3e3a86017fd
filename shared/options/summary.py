"""Options of ranking and selection."""

from dataclasses import dataclass
from typing import Literal

from medgist.shared.errors import MedgistError
from medgist.shared.fields import described

Method = Literal["auto", "bagging", "lsa-trm", "learned", "mead", "lead"]
Genre = Literal["news", "research"]
AbstractPolicy = Literal["auto", "rank", "keep", "rank-and-keep", "avoid"]


@dataclass(frozen=True, kw_only=True)
class SummaryOptions:
    method: Method = described("auto", "The ranker.")
    sentences: int | None = described(None, "Length: this many sentences.", least=1)
    ratio: float | None = described(None, "Length: this share of the sentences, rounded up.", least=0, most=1)
    min_sentences: int | None = described(None, "Length: with a ratio, at least this many sentences.", least=1)
    words: int | None = described(None, "Length: whole sentences, this many words at most.", least=1)
    redundancy: float | None = described(
        None, "Pass over a sentence this similar to a chosen one. Each method has its own default.", least=0, most=1
    )
    summary_text: Literal["full", "sections"] = described(
        "full",
        "The text that is summarized: all of it, or the section model (abstract, captions, results, conclusions).",
    )
    abstract_policy: AbstractPolicy = described(
        "auto", "How the summary draws on the abstract. Auto is avoid for the learned ranker, and rank for the others."
    )
    genre: Literal["auto", "news", "research"] = described("auto", "Learned ranker: the kind of article.")
    level: Literal["document", "journal"] = described("document", "LSA+TRM: one matrix an article, or one for all.")
    lsa_terms: Literal["both", "concepts", "words"] = described("both", "LSA+TRM: the rows of the matrix.")
    lsa_weights: Literal["entropy", "binary"] = described("entropy", "LSA+TRM: the cells of the matrix.")
    lsa_reduction: float = described(0.5, "LSA+TRM: singular values to keep, as a share of sentences.", least=0, most=1)
    lsa_score: Literal["bushiness", "links", "gong-liu"] = described("bushiness", "LSA+TRM: what sentences rank by.")
    lsa_link_threshold: float = described(0.1, "LSA+TRM: the cosine above which two sentences link.", least=0, most=1)
    explain: bool = described(False, "Give every sentence its score and what drove it.")

    def check_summary(self, *, queued: bool) -> None:
        """Refuse options that contradict each other."""
        if self.sentences is not None and self.ratio is not None:
            raise MedgistError("bad-request", "sentences and ratio both set the number of sentences; give one of them")
        if self.min_sentences is not None and self.ratio is None:
            raise MedgistError("bad-request", "min_sentences is the minimum of a ratio; give ratio too")
        if self.method not in ("auto", "lsa-trm") and self.lsa_choices:
            remedy = "leave it out, or use method lsa-trm"
            raise MedgistError("bad-request", f"{self.lsa_choices[0]} does not apply to method {self.method}; {remedy}")
        if queued and self.level == "journal":
            raise MedgistError("bad-request", "level journal needs all articles at once; use `medgist process`")

    @property
    def lsa_choices(self) -> list[str]:
        """The options of LSA+TRM alone that differ from their defaults."""
        return [name for name in _LSA_OPTIONS if getattr(self, name) != getattr(SummaryOptions, name)]

    @property
    def ranker(self) -> str:
        """The method, with `auto` resolved: the learned ranker, unless an option asks for LSA+TRM."""
        if self.method != "auto":
            return self.method
        return "lsa-trm" if self.lsa_choices else "learned"


_LSA_OPTIONS = ("level", "lsa_terms", "lsa_weights", "lsa_reduction", "lsa_score", "lsa_link_threshold")
