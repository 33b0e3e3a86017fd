import json
import subprocess
import sys
from pathlib import Path

import pytest

from medgist.cli import COMMANDS

EXAMPLES = Path(__file__).parents[2] / "examples"
NEWS, RESEARCH = EXAMPLES / "news.txt", EXAMPLES / "research.xml"


def lines_of(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_process_gives_the_documented_shape(medgist_command):
    done = medgist_command("process", RESEARCH, "--format", "json", "--limit", 12, "--include-article")
    (result,) = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    keys = "schema id title ids source meta summary headings substances cited sections options versions warnings"
    assert list(result) == keys.split()
    assert result["options"] == {"limit": 12, "include_article": True}
    assert (result["source"]["name"], result["source"]["date"]) == ("research.xml", "2024-03")

    texts = {each["id"]: each["text"] for section in result["sections"] for each in section["sentences"]}
    texts["0.0.0"] = result["title"]
    assert all(texts[each["id"]] == each["text"] for each in result["summary"]["sentences"])
    assert all(result["cited"][id] == texts[id] for each in result["headings"] for id in each["evidence"])
    assert len(result["headings"]) == 12
    assert {"Asthma", "Humans", "Child"} <= {each["name"] for each in result["headings"]}


@pytest.mark.parametrize(
    ("command", "parts"), [("extract", {"sections"}), ("summarize", {"summary"}), ("index", {"headings"})]
)
def test_each_command_gives_its_own_part(medgist_command, command, parts):
    (result,) = lines_of(medgist_command(command, "-", "--format", "jsonl", input=NEWS.read_bytes()))
    assert result.keys() & {"sections", "summary", "headings"} == parts


def test_bad_files_are_named_and_the_others_finish_in_any_number_of_processes(medgist_command, tmp_path):
    contents = {"empty.txt": b"", "cut.xml": RESEARCH.read_bytes()[:2000], "noise.bin": bytes(range(256)) * 9}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    paths = [NEWS, *(tmp_path / name for name in contents), tmp_path / "absent.txt", RESEARCH]

    done = medgist_command("process", *paths, "--format", "jsonl")
    assert done.returncode == 1
    assert ["error" in each for each in lines_of(done)] == [False, True, True, True, True, False]
    assert [path.name in line for path, line in zip(paths[1:5], done.stderr.splitlines(), strict=True)] == [True] * 4
    assert medgist_command("process", *paths, "--format", "jsonl", "--jobs", 2).stdout == done.stdout


def test_a_folder_is_read_by_name_without_its_clutter(medgist_command, tmp_path):
    (tmp_path / "b").mkdir()
    for name in ("c.txt", "b/a.txt", ".hidden.txt", "~$lock.docx"):
        (tmp_path / name).write_text("Aspirin eased the pain.")
    (tmp_path / "figure.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(40))
    done = medgist_command("extract", tmp_path, "--format", "jsonl")
    assert (done.returncode, [each["id"] for each in lines_of(done)]) == (0, ["b/a.txt", "c.txt"])


def test_journal_level_keeps_failures_in_their_places(medgist_command, tmp_path):
    done = medgist_command("summarize", NEWS, tmp_path / "absent", RESEARCH, "--level", "journal", "--format", "jsonl")
    assert [each.get("summary", {}).get("method") for each in lines_of(done)] == ["lsa-trm", None, "lsa-trm"]


@pytest.mark.parametrize(
    ("arguments", "env", "named"),
    [
        (["--ratio", "2"], {}, "ratio"),
        (["--method", "magic"], {}, "lsa-trm"),
        (["--model", EXAMPLES], {}, "medgist train"),
        ([], {"MEDGIST_MAX_SENTENCES": "many"}, "MEDGIST_MAX_SENTENCES"),
        ([], {"MEDGIST_VOCABULARY": EXAMPLES}, "medgist vocab update"),
    ],
)
def test_a_wrong_call_has_status_2_and_says_what_is_wrong(medgist_command, arguments, env, named):
    done = medgist_command("process", NEWS, *arguments, env=env)
    assert (done.returncode, done.stdout) == (2, "")
    assert named in done.stderr
    assert "Traceback" not in done.stderr


def test_text_cannot_steer_the_terminal(medgist_command):
    record = {"id": "a\x1b[2J", "title": "Pain \x1b[31m", "sentences": ["Aspirin \x9b1m eased the pain."]}
    done = medgist_command("process", "-", input=json.dumps(record))
    assert "Aspirin" in done.stdout
    assert not {"\x1b", "\x9b"} & set(done.stdout)


def test_every_listed_command_exists():
    from medgist.cli import LazyGroup

    pending = [LazyGroup("medgist", COMMANDS)]
    for group in pending:
        commands = [group.get_command(None, name) for name in group.list_commands(None)]
        assert all(command.help for command in commands)
        pending += [command for command in commands if isinstance(command, LazyGroup)]
    assert len(pending) == 4


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from medgist import Client", {"numpy", "celery"}),
        ("import medgist.cli", {"numpy", "redis", "rich"}),
        ("import medgist; medgist.process('Aspirin eased the pain.')", {"scipy", "sklearn", "celery", "trafilatura"}),
    ],
)
def test_only_what_is_needed_is_imported(code, unwanted):
    done = subprocess.run([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], capture_output=True)
    modules = set(done.stdout.decode().split())
    assert "medgist" in modules
    assert not unwanted & modules


@pytest.mark.parametrize("command", ["process", "run"])
def test_a_heading_that_cannot_be_blocked_is_a_wrong_call(command, medgist_command, tmp_path):
    (tmp_path / "a.txt").write_text("Aspirin eases pain.")
    done = medgist_command(command, tmp_path / "a.txt", "--block", "Qwfp", "--format", "jsonl")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's full device")
@pytest.mark.parametrize(("redirection", "cause"), [(">/dev/full", "No space left"), ("<&-", "it is empty")])
def test_a_full_disk_or_a_closed_input_gets_one_line(redirection, cause):
    command = ["sh", "-c", f'"$0" -m medgist summarize - {redirection}', sys.executable]
    done = subprocess.run(command, input="Aspirin eases pain.", capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr
