"""Files to articles: `unpack` cuts an input into documents, cheaply, and `extract` parses one of them."""

from medgist.tasks.extract.extracting import extract
from medgist.tasks.extract.unpacking import unpack

__all__ = ["extract", "unpack"]
