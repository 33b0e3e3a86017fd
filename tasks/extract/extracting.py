"""A document to an article."""

from medgist.shared.article import Article, Document
from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.readers import READERS, reader
from medgist.tasks.extract.refusals import check_sentence_ends, located, too_big, too_deep


def extract(document: Document, limits: Limits) -> Article:
    """Sections and numbered sentences. Raises a `MedgistError` that names the file and carries the article's id."""
    draft = Draft(limits)
    try:
        if len(document.content) > limits.max_article_bytes:
            raise too_big(limits)
        if READERS[document.format] != "binary":
            check_sentence_ends(document.content, limits, slack=4)
        reader(document.format).read(document.content, draft)
        return draft.article(document)
    except RecursionError:
        error = too_deep(limits)
    except MedgistError as raised:
        error = raised
    numbered = document.position > 1 or READERS[document.format] == "json"
    place = f"{document.name}, record {document.position}" if numbered else document.name
    raise located(error, place, draft.stated_id or document.fallback_id)
