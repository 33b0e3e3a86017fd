"""Which of the two learned rankers suits an article."""

from medgist.shared.article import Article
from medgist.shared.options.summary import Genre

_SCHOLARLY = frozenset({"introduction", "methods", "results", "results-discussion", "discussion", "case"})
_LONGEST_STORY = 120  # sentences


def genre_of(article: Article) -> Genre:
    """Research has an abstract, or a research article's sections, or more length than a news story."""
    classes = {section.kind for section in article.sections}
    has_structure = len(classes & _SCHOLARLY) >= 2 or "abstract" in classes
    return "research" if has_structure or len(article.sentences) > _LONGEST_STORY else "news"
