"""A real worker, in which an article's title can make a stage crash, hang or eat memory. Run it as a script."""

import ctypes
import resource
import time
from pathlib import Path

from medgist.cli import main
from medgist.tasks import extract as extraction
from medgist.tasks import pipeline

real_vectorize, real_unpack = pipeline.vectorize, extraction.unpack


def segfault():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ctypes.string_at(0)


def vectorize(article, vocabulary):
    hoard = []
    match article.title:
        case "crash":
            segfault()
        case "crash until cured" if not Path(article.meta["cure"]).exists():
            segfault()
        case "spin":
            sum(range(10**15))  # in C, without a pause for signals or threads
        case "creep":
            while True:
                hoard.append(b"x" * 20_000_000)
                time.sleep(0.01)
        case "gulp":
            hoard.append(bytearray(10**15))
        case "bug":
            raise KeyError("a bug")
        case "hold":
            while not Path(article.meta["until"]).exists():
                time.sleep(0.02)
    return real_vectorize(article, vocabulary)


def unpack(stream, name, limits, **options):
    if name == "crash in split":
        segfault()
    return real_unpack(stream, name, limits, **options)


pipeline.vectorize, extraction.unpack = vectorize, unpack
main()
