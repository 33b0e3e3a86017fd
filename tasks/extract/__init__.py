"""Files to articles: `unpack` cuts an input into documents, cheaply, and `extract` parses one of them."""

from medgist.tasks.extract.extracting import extract
from medgist.tasks.extract.foreign import NotAnArticle
from medgist.tasks.extract.unpacking import DELETIONS, unpack

__all__ = ["DELETIONS", "NotAnArticle", "extract", "unpack"]
