import gzip
import hashlib
import io
import random
import tracemalloc
from itertools import islice

import pytest

from medgist.shared.settings import Limits
from medgist.tasks.extract import unpack
from support.documents import Pipe, article, jsonl, outcomes, pubmed_record, refusal, sample, tarred, texts, zipped

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(30)


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_bad_member_spoils_only_itself_and_pictures_are_passed_over(pack):
    members = {"a.txt": "Tea helps.", "fig": PICTURE, ".DS_Store": "x", "b.doc": b"\xd0\xcf\x11\xe0", "../c": "Cola."}
    first, bad, last = outcomes(pack(members))
    assert (first.id, bad.id, bad.code, texts(last)) == ("in/a.txt", "in/b.doc", "unsupported-format", ["Cola."])
    assert first.source.sha256 == hashlib.sha256(b"Tea helps.").hexdigest()


def test_an_archive_of_pictures_holds_no_article():
    assert "no article" in refusal(zipped({"fig": PICTURE})).message


def test_a_pmc_package_is_one_article():
    package = {"PMC1/a.pdf": sample("pdf"), "PMC1/a.nxml": sample("jats"), "PMC1/s1.docx": sample("docx")}
    found = outcomes(tarred({**package, "PMC2/only.pdf": sample("pdf")}))
    assert [one.source.name for one in found] == ["in/PMC1/a.nxml", "in/PMC2/only.pdf"]


def test_truncated_archives_say_so():
    lines = jsonl(*({"id": str(number), "text": "Tea."} for number in range(5000))).encode()
    *good, error = outcomes(gzip.compress(lines)[:-200])
    assert len(good) > 4800 and "truncated" in error.message
    first, error = outcomes(tarred({"a": "Tea.", "b": "Cola."})[:1024])
    assert texts(first) == ["Tea."] and "truncated" in error.message
    assert "truncated" in refusal(zipped({"a": "Tea."})[:-10]).message


def test_only_a_message_has_limits_on_the_whole():
    packed = gzip.compress(jsonl(*[{"text": "Tea."}] * 5).encode())
    assert len(outcomes(packed, max_batch_articles=3, max_unpacked_bytes=70)) == 5
    *good, error = outcomes(packed, message=True, max_batch_articles=3)
    assert len(good) == 3 and "MEDGIST_MAX_BATCH_ARTICLES" in error.message
    many = zipped({str(number): "Tea. " * 2000 for number in range(9)})
    *good, error = outcomes(many, message=True, max_unpacked_bytes=25_000)
    assert len(good) == 2 and "MEDGIST_MAX_UNPACKED_BYTES" in error.message


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a": content})])
def test_a_message_that_states_too_large_a_size_is_refused_early(pack):
    noise = random.Random(0).randbytes
    content = jsonl(*({"text": "Tea.", "noise": noise(900).hex()} for _ in range(1000))).encode()
    limits = {"message": True, "max_article_bytes": 2000}
    *good, error = outcomes(pack(content), **limits, max_unpacked_bytes=len(content) // 2)
    assert len(good) < 200 and "MEDGIST_MAX_UNPACKED_BYTES" in error.message


def test_the_last_bytes_of_a_cut_gzip_file_are_not_taken_for_its_size():
    packed = gzip.compress(jsonl(*({"text": f"Tea {number**3}."} for number in range(500))).encode(), 0)
    *good, error = outcomes(packed[:-400], message=True, max_article_bytes=2000, max_unpacked_bytes=1_000_000)
    assert good and "truncated" in error.message


def test_endless_blank_space_is_refused():
    assert "MEDGIST_MAX_ARTICLE_BYTES" in refusal(" " * 200_000, max_article_bytes=100_000).message


def test_endless_wrapping_is_refused():
    packed = b"Tea."
    for _ in range(12):
        packed = gzip.compress(packed)
    assert "nested" in refusal(packed).message


def test_a_piped_zip_is_held_in_memory_only_up_to_a_limit():
    packed = zipped({"a": "Tea."})
    assert texts(article(packed, max_message_bytes=50)) == ["Tea."]
    assert "MEDGIST_MAX_MESSAGE_BYTES" in refusal(packed, stream=Pipe, max_message_bytes=50).message


@pytest.mark.parametrize(
    ("opening", "record"),
    [
        ("<PubmedArticleSet>", pubmed_record(7, "{}")),
        ("", '{{"text": "{}"}}\n'),
        ("[", '{{"text": "{}"}},'),
        ("id,text\n", "7,{}\n"),
        ("", "PMID- 7\nTI  - Tea\nAB  - {}\n\n"),
        ("", "7|{}\n"),
    ],
)
def test_many_articles_stream_and_one_too_large_is_skipped(opening, record):
    usual, large = record.format("Tea helps. " * 400), record.format("Tea helps. " * 30_000)
    stream = io.BytesIO((opening + usual * 100 + large + usual * 2000).encode())
    tracemalloc.start()
    kinds = [
        getattr(item, "code", "document")
        for item in islice(unpack(stream, "in", Limits(max_article_bytes=100_000)), 2101)
    ]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert kinds == ["document"] * 100 + ["too-large"] + ["document"] * 2000
    assert peak < len(stream.getvalue()) / 3


def test_a_name_that_is_not_unicode_reaches_no_result():
    assert article("Tea.", name="caf\udce9\0.txt").id == "caf.txt"
