"""medgist: an extractive summary and ranked MeSH headings for a biomedical article.

The names in `__all__` are the public Python API. Every module below this one is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from medgist.shared.version import __version__

if TYPE_CHECKING:
    from medgist.api import process, process_many
    from medgist.client import Client
    from medgist.shared.errors import MedgistError
    from medgist.shared.result import Result

__all__ = ["Client", "MedgistError", "Result", "__version__", "process", "process_many"]

# Imported on first use, so that a producer that needs only the client loads neither numpy nor the models.
_HOMES = {
    "Client": "medgist.client",
    "MedgistError": "medgist.shared.errors",
    "Result": "medgist.shared.result",
    "process": "medgist.api",
    "process_many": "medgist.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'medgist' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
