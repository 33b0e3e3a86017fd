"""What holds for every format in the registry."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medgist.shared import codec
from medgist.shared.article import Article
from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract import unpack
from medgist.tasks.extract.readers import READERS
from support.documents import FIRST, SAMPLES, SECOND, Pipe, article, outcomes, refusal, sample, tarred, texts, zipped

TEXTUAL = [format for format, syntax in READERS.items() if syntax != "binary"]
SAVINGS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 unmarked": lambda text: text.encode("utf-16-le"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "decomposed accents": lambda text: text.replace("é", "e\u0301").encode(),
}
WRAPPINGS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda content: zipped({"a/b": content}),
    "tar.gz": lambda content: gzip.compress(tarred({"a/b": content})),
    "zip in tar": lambda content: tarred({"a": zipped({"b": content})}),
}


def assert_sound(found):
    assert found
    for item in found:
        if isinstance(item, MedgistError):
            assert item.id and item.message.startswith("in") and item.message.isprintable()
        else:
            assert item.title or item.sentences
            assert all(section.sentences for section in item.sections)
            assert codec.decode(codec.encode(item), Article) == item
            assert "\\x00" not in repr(item)


@pytest.mark.parametrize("format", READERS)
def test_the_content_tells_the_format(format):
    (document,) = unpack(io.BytesIO(sample(format)), "misleading.csv", Limits())
    assert document.format == format
    found = article(sample(format))
    assert (found.title, texts(found), found.warnings) == ("Tea and sleep", [FIRST, SECOND], ())


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("format", TEXTUAL)
def test_however_it_was_saved(format, saving):
    plain, saved = article(SAMPLES[format]), article(SAVINGS[saving](SAMPLES[format]))
    assert (saved.id, saved.title, saved.sections) == (plain.id, plain.title, plain.sections)


@pytest.mark.parametrize("stream", [io.BytesIO, Pipe])
@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("format", READERS)
def test_however_it_was_packed(format, wrapping, stream):
    packed = WRAPPINGS[wrapping](sample(format))
    found = article(packed, stream=stream)
    assert texts(found) == [FIRST, SECOND]
    assert found.source.sha256 == hashlib.sha256(packed).hexdigest()


@pytest.mark.parametrize("format", READERS)
def test_limits_name_their_variables(format):
    assert "MEDGIST_MAX_SENTENCES" in refusal(sample(format), max_sentences=1).message
    error = outcomes(sample(format), max_article_bytes=60)[0]
    assert (error.code, "MEDGIST_MAX_ARTICLE_BYTES" in error.message) == ("too-large", True)


@given(st.binary(max_size=300) | st.text(max_size=300).map(str.encode))
def test_any_bytes_give_articles_or_errors(content):
    assert_sound(outcomes(content))


SPLICES = st.binary(max_size=6) | st.sampled_from(
    [
        b"",
        b"\0",
        b"\n",
        b"\n\n",
        b'"',
        b"<",
        b"&",
        b"[",
        b"{",
        b"|",
        b",",
        b"\\ud800",
        b"\\u0000",
        b"&#0;",
        b"<sup>2</sup>",
    ]
)


@pytest.mark.parametrize("format", [*READERS, *WRAPPINGS])
@settings(max_examples=30)
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12) | st.just(10**6), SPLICES), min_size=1, max_size=3))
def test_damaged_files_give_articles_or_errors(format, edits):
    content = sample(format) if format in READERS else WRAPPINGS[format](sample("jats"))
    for place, removed, added in edits:
        at = int(place * len(content))
        content = content[:at] + added + content[at + removed :]
    assert_sound(outcomes(content))


def test_heavy_libraries_load_only_for_their_format():
    script = (
        "import io, sys; from medgist.shared.settings import Limits; from medgist.tasks.extract import extract, unpack;"
        "[extract(found, Limits()) for found in unpack(io.BytesIO(b'Tea helps.'), 'a', Limits())];"
        "print(sorted({'lxml', 'numpy', 'pypdfium2', 'trafilatura'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
