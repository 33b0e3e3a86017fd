import random

import pytest

from medgist.shared.errors import MedgistError
from medgist.training.citations.download import Mirror, outdated_files

NAME = "pubmed26n0001.xml.gz"
PATH = f"/pubmed/baseline/{NAME}"


@pytest.fixture
def packed(mirror):
    return mirror.publish(f"baseline/{NAME}", random.Random(0).randbytes(1000))


@pytest.fixture
def fetch(mirror, packed, tmp_path):
    return lambda: Mirror(mirror.url, wait_seconds=0).fetch(f"{mirror.url}/baseline/{NAME}", tmp_path / NAME)


def ranges(mirror):
    return [asked for path, asked in mirror.requests if path == PATH]


def test_files_are_listed_in_order_of_issue(mirror):
    for path in ["updatefiles/pubmed26n0003", "baseline/pubmed26n0002", "baseline/pubmed26n0001"]:
        mirror.publish(f"{path}.xml.gz", b"")
    files = Mirror(mirror.url + "/").list_files(["updatefiles", "baseline"])
    assert list(files) == [f"pubmed26n000{number}.xml.gz" for number in (1, 2, 3)]
    assert files[NAME] == f"{mirror.url}/baseline/{NAME}"


def test_a_checked_file_is_not_asked_for_again(mirror, packed, fetch, tmp_path):
    assert fetch()
    mirror.requests.clear()
    assert not fetch()
    assert mirror.requests == []
    assert (tmp_path / NAME).read_bytes() == packed


def test_a_file_that_was_there_is_kept_if_right_and_replaced_if_not(mirror, packed, fetch, tmp_path):
    (tmp_path / NAME).write_bytes(packed)
    assert not fetch()
    assert ranges(mirror) == []
    (tmp_path / NAME).write_bytes(packed[:10])
    assert fetch()
    assert (tmp_path / NAME).read_bytes() == packed


@pytest.mark.parametrize(
    ("faults", "expected"),
    [
        (["cut"] * 4, [None, "bytes=100-", "bytes=200-", "bytes=300-", "bytes=400-"]),
        (["cut", "no-ranges"], [None, "bytes=100-"]),
        (["cut", "corrupt"], [None, "bytes=100-", None]),
        ([429, 503], [None] * 3),
    ],
)
def test_faults_are_overcome(mirror, packed, fetch, tmp_path, faults, expected):
    mirror.faults[PATH] = list(faults)
    fetch()
    assert ranges(mirror) == expected
    assert (tmp_path / NAME).read_bytes() == packed


def test_the_next_run_resumes(mirror, packed, fetch, tmp_path):
    mirror.faults[PATH] = ["cut", 500, 500, 500]
    with pytest.raises(MedgistError, match=r"HTTP 500.*again to resume"):
        fetch()
    assert not (tmp_path / NAME).exists()
    fetch()
    assert ranges(mirror)[-1] == "bytes=100-"
    assert (tmp_path / NAME).read_bytes() == packed


@pytest.mark.parametrize("surplus", [b"", b"too long"])
def test_a_part_with_nothing_left_to_fetch(packed, fetch, tmp_path, surplus):
    (tmp_path / f".{NAME}.part").write_bytes(packed + surplus)
    fetch()
    assert (tmp_path / NAME).read_bytes() == packed


@pytest.mark.parametrize(("faults", "message"), [(["corrupt"] * 3, "failed its checksum"), ([403], "HTTP 403")])
def test_a_bad_file_never_gets_its_name(mirror, fetch, tmp_path, faults, message):
    mirror.faults[PATH] = list(faults)
    with pytest.raises(MedgistError, match=message):
        fetch()
    assert len(ranges(mirror)) == len(faults)
    assert list(tmp_path.iterdir()) == []


def test_a_server_that_is_no_mirror(mirror):
    with pytest.raises(MedgistError, match=r"lists no pubmed.*--base-url"):
        Mirror(mirror.url).list_files(["baseline"])
    with pytest.raises(MedgistError, match="no web address"):
        Mirror("pubmed/baseline")


def test_last_years_files_are_named(tmp_path):
    for name in ["pubmed25n1400.xml.gz", NAME, "notes.txt"]:
        (tmp_path / name).touch()
    assert outdated_files(tmp_path, ["pubmed26n1335.xml.gz"]) == ["pubmed25n1400.xml.gz"]
