"""medgist as a timed tool: from the bytes of a document to its result as JSON, as `medgist process` does it.

An input is a document's text. The first argument is summarize, index or process.
"""

import io
import sys

from benchmarks.timing import time_tool
from medgist.runner import process_documents
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.shared.settings import Limits, ModelSettings
from medgist.tasks.extract import unpack
from medgist.tasks.pipeline import Request
from medgist.tasks.resources import Resources


def request_for(verb: str) -> Request:
    request = Request(Options(), Resources(ModelSettings.load(), Limits()), verb != "index", verb != "summarize")
    request.prepare()
    return request


def answer(texts: list[str], request: Request) -> list[str]:
    limits = request.resources.limits
    documents = (document for text in texts for document in unpack(io.BytesIO(text.encode()), "article", limits))
    results = []
    for outcome in process_documents(documents, request):
        if isinstance(outcome, MedgistError):
            raise outcome
        results.append(outcome.to_json())
    return results


if __name__ == "__main__":
    chosen = request_for(sys.argv[1])
    time_tool(lambda texts: answer(texts, chosen))
