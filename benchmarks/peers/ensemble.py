"""Annif's ensemble, called in its own process in batches of 32, as `annif eval` does: its fastest way.

An input has `title` and `abstract`. The answer is the 25 best headings, each an identifier and a score.
"""

import os
from typing import Any

from annif.corpus import Document, DocumentList
from annif.registry import AnnifRegistry

from benchmarks.peers.setup import MESH_URI
from benchmarks.timing import time_tool

LIMIT = 25
PROJECT = AnnifRegistry(os.environ["ANNIF_PROJECTS"], os.environ["ANNIF_DATADIR"], True).get_project("ensemble")


def suggest(records: list[dict[str, Any]]) -> list[list[tuple[str, float]]]:
    corpus = DocumentList([Document(f"{record['title']} {record['abstract']}") for record in records])
    return [
        [(PROJECT.subjects[hit.subject_id].uri.removeprefix(MESH_URI), float(hit.score)) for hit in hits]
        for hits in PROJECT.suggest_corpus(corpus).filter(LIMIT)
    ]


if __name__ == "__main__":
    time_tool(suggest)
