"""Words, their stems, and the keys under which MeSH terms are looked up.

Stored vocabularies, models and citation indexes hold hashes made here. A change to a rule of this package changes
those formats.
"""

from medgist.shared.words.spelling import stem, stem_hash
from medgist.shared.words.tokens import tokenize

__all__ = ["stem", "stem_hash", "tokenize"]
