"""The last stage: gather what the others made into a result."""

from medgist.shared.article import Article
from medgist.shared.options import Options
from medgist.shared.result import ExtractedSection, ExtractedSentence, Result, Summary
from medgist.shared.vectors import Vectors
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.postprocess import Indexing
from medgist.tasks.resources import Resources


def report(
    article: Article,
    vectors: Vectors,
    summary: Summary | None,
    indexing: Indexing | None,
    options: Options,
    resources: Resources,
) -> Result:
    return Result(
        id=article.id,
        title=article.title,
        ids=article.ids,
        source=article.source,
        meta=article.meta,
        summary=summary,
        headings=indexing.headings if indexing else None,
        substances=indexing.substances if indexing else None,
        cited=_cited(article, indexing) if indexing else None,
        sections=_sections(article, vectors, resources.vocabulary) if options.include_article else None,
        options=options.changed(),
        versions=dict(resources.versions),
        warnings=article.warnings + (indexing.warnings if indexing else ()),
    )


def _cited(article: Article, indexing: Indexing) -> dict[str, str]:
    cited = {id for heading in indexing.headings for id in heading.evidence}
    cited.update(id for substance in indexing.substances for id in substance.evidence)
    return {sentence.id: sentence.text for sentence in article.rows if sentence.id in cited}


def _sections(article: Article, vectors: Vectors, vocabulary: Vocabulary) -> tuple[ExtractedSection, ...]:
    concepts: dict[str, dict[str, None]] = {sentence.id: {} for sentence in article.rows}
    for row, concept in zip(vectors.mentions.rows.tolist(), vectors.mentions.concepts.tolist(), strict=True):
        concepts[article.rows[row].id][vocabulary.ui(concept)] = None
    return tuple(
        ExtractedSection(
            section.kind,
            section.path,
            tuple(ExtractedSentence(each.id, each.text, tuple(concepts[each.id])) for each in section.sentences),
        )
        for section in article.sections
    )
