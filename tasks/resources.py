"""The vocabulary and models that the stages are given. Each opens when it is first used."""

from functools import cached_property
from typing import TYPE_CHECKING

from medgist.shared.settings import Limits, ModelSettings
from medgist.shared.store import BUNDLED, read_manifest
from medgist.shared.version import __version__
from medgist.shared.vocabulary import Vocabulary

if TYPE_CHECKING:
    from medgist.tasks.index.model import Indexer
    from medgist.tasks.rank.model import SummarizerModel


class Resources:
    def __init__(self, settings: ModelSettings, limits: Limits) -> None:
        self.settings = settings
        self.limits = limits
        self._summarizer_folder = settings.summarizer_model or BUNDLED / "summarizer"
        self._indexer_folder = settings.indexer_model or BUNDLED / "indexer"

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.open(self.settings.vocabulary or BUNDLED / "vocabulary")

    @cached_property
    def summarizer(self) -> "SummarizerModel":
        from medgist.tasks.rank.model import SummarizerModel

        return SummarizerModel.open(self._summarizer_folder)

    @cached_property
    def indexer(self) -> "Indexer":
        from medgist.tasks.index.model import Indexer

        settings = self.settings
        return Indexer.open(self._indexer_folder, self.vocabulary, settings.citations, settings.block_list)

    @cached_property
    def versions(self) -> dict[str, str]:
        folders = (self._summarizer_folder, self._indexer_folder, self.vocabulary.folder, self.settings.citations)
        models = "-".join(read_manifest(folder).get("fingerprint", "")[:8] for folder in folders if folder)
        return {"medgist": __version__, "mesh": self.vocabulary.edition, "models": models}

    def open_all(self) -> None:
        """Open everything now: before a fork, and so that a wrong setting is refused at the start."""
        _ = self.vocabulary, self.summarizer, self.indexer, self.versions
