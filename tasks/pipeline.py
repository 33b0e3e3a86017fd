"""The order of the stages. The in-process runner and the Celery canvas both follow `STAGES`.

A stage reads the outputs of earlier stages from a mapping, by their names; `DOCUMENT` is the first stage's input.
Every output passes through `shared.codec` unchanged, given its stage's `output` type.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from medgist.shared.article import Article, Document
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.shared.result import Result, Summary
from medgist.shared.vectors import Vectors
from medgist.tasks.assemble import assemble
from medgist.tasks.extract import extract
from medgist.tasks.index import Candidates, SectionEvidence, SubDocument, divide, index_section, merge
from medgist.tasks.postprocess import Indexing, postprocess
from medgist.tasks.postprocess.filters import filter_of
from medgist.tasks.rank import Ranking, rank
from medgist.tasks.report import report
from medgist.tasks.resources import Resources
from medgist.tasks.vectorize import vectorize

DOCUMENT = "document"


@dataclass(frozen=True)
class Request:
    """What is wanted for an article, and the means to make it."""

    options: Options
    resources: Resources
    summary: bool = True
    headings: bool = True

    def prepare(self) -> None:
        """Open what the wanted stages need: before a fork, and so that a wrong call is refused at the start."""
        _ = self.resources.versions
        if _summarizes(self):
            _ = self.resources.summarizer
        if self.headings:
            filter_of(self.options, self.resources.indexer)


@dataclass(frozen=True)
class Stage:
    name: str
    needs: tuple[str, ...]  # the earlier outputs that `function` takes, before the request
    function: Callable[..., Any]
    output: Any  # the type that `function` returns
    wanted: Callable[[Request], bool] = lambda request: True  # if not, the output is None
    fans_out: bool = False  # `function` takes each item of its one input by itself; the output is their tuple

    def run(self, outputs: Mapping[str, Any], request: Request) -> Any:
        if not self.wanted(request):
            return None
        if self.fans_out:
            return tuple(self.function(item, request) for item in outputs[self.needs[0]])
        return self.function(*(outputs[name] for name in self.needs), request)


def _extract(document: Document, request: Request) -> Article:
    return extract(document, request.resources.limits)


def _vectorize(article: Article, request: Request) -> Vectors:
    return vectorize(article, request.resources.vocabulary)


def _rank(article: Article, vectors: Vectors, request: Request) -> Ranking:
    return rank(article, vectors, request.options, request.resources.summarizer)


def _assemble(article: Article, vectors: Vectors, ranking: Ranking, request: Request) -> Summary:
    return assemble(article, vectors, ranking, request.options, request.resources.summarizer)


def _divide(article: Article, vectors: Vectors, summary: Summary | None, request: Request) -> tuple[SubDocument, ...]:
    return divide(article, vectors, summary, request.options, request.resources.indexer)


def _index(part: SubDocument, request: Request) -> SectionEvidence:
    return index_section(part, request.options, request.resources.indexer)


def _merge(article: Article, vectors: Vectors, found: tuple[SectionEvidence, ...], request: Request) -> Candidates:
    return merge(article, vectors, found, request.options, request.resources.indexer)


def _postprocess(article: Article, vectors: Vectors, candidates: Candidates, request: Request) -> Indexing:
    return postprocess(article, vectors, candidates, request.options, request.resources.indexer)


def _report(
    article: Article, vectors: Vectors, summary: Summary | None, indexing: Indexing | None, request: Request
) -> Result:
    return report(article, vectors, summary if request.summary else None, indexing, request.options, request.resources)


def _summarizes(request: Request) -> bool:
    return request.summary or (request.headings and request.options.index_text == "summary")


def _indexes(request: Request) -> bool:
    return request.headings


STAGES = (
    Stage("extract", (DOCUMENT,), _extract, Article),
    Stage("vectorize", ("extract",), _vectorize, Vectors),
    Stage("rank", ("extract", "vectorize"), _rank, Ranking, _summarizes),
    Stage("assemble", ("extract", "vectorize", "rank"), _assemble, Summary, _summarizes),
    Stage("divide", ("extract", "vectorize", "assemble"), _divide, tuple[SubDocument, ...], _indexes),
    Stage("index", ("divide",), _index, SectionEvidence, _indexes, fans_out=True),
    Stage("merge", ("extract", "vectorize", "index"), _merge, Candidates, _indexes),
    Stage("postprocess", ("extract", "vectorize", "merge"), _postprocess, Indexing, _indexes),
    Stage("report", ("extract", "vectorize", "assemble", "postprocess"), _report, Result),
)


def run_stages(outputs: Mapping[str, Any], request: Request, until: str = STAGES[-1].name) -> dict[str, Any]:
    """Run each stage whose output is missing, up to and including `until`. Begin with `{DOCUMENT: document}`."""
    done = dict(outputs)
    for stage in STAGES:
        if stage.name not in done:
            done[stage.name] = stage.run(done, request)
        if stage.name == until:
            break
    return done


def failure_of(document: Document, error: Exception) -> MedgistError:
    """What a stage raised, as the article's outcome."""
    if isinstance(error, MedgistError):
        return MedgistError(error.code, error.message, error.id or document.fallback_id)
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
    message = f"{document.name}: a fault in medgist ({cause}); please report it, with the article"
    failure = MedgistError("internal", message, document.fallback_id)
    failure.__cause__ = error
    return failure
