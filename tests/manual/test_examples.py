"""The README's commands and Python examples are run, and the manual's links and flags must exist."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from medgist.cli import COMMANDS, LazyGroup

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def output_of(command, redis_url=""):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "MEDGIST_REDIS_URL": redis_url}
    return subprocess.check_output(command, cwd=ROOT, env=environment, encoding="utf-8", timeout=300)


def test_the_readme_shows_real_output():
    [block] = blocks_of(README, "console")
    command, shown = block.removeprefix("$ ").split("\n", 1)
    # Another processor's arithmetic may change a score's last digit.
    last_digit = re.compile(r"(?<= \d\.\d)\d ")
    assert last_digit.sub("", output_of(shlex.split(command))) == last_digit.sub("", shown)


def test_the_readme_s_queue_commands_give_a_result(running_queue):
    _, commands = blocks_of(README, "sh")
    assert "Diabetes Mellitus, Type 2" in output_of(["sh", "-ec", commands], running_queue)


def test_the_readme_s_make_targets_exist():
    for line in blocks_of(README, "sh")[0].splitlines():
        assert ".venv/bin/" in output_of([*shlex.split(line, comments=True), "--dry-run"])


@pytest.mark.parametrize(
    ("page", "number", "printed"), [(README, 0, "Diabetes"), (README, 1, "Gout"), (ROOT / "docs/usage.md", 0, "Asthma")]
)
def test_a_python_example_runs(page, number, printed, running_queue):
    assert printed in output_of([sys.executable, "-c", blocks_of(page, "python")[number]], running_queue)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


@each_page
def test_commands_and_their_flags_exist(page):
    for call in re.findall(r"(?:^|`|\$ )medgist ([^`\n|>#;]*)", "\n".join(code_of(page)), re.M):
        command, words = LazyGroup("medgist", COMMANDS), call.split()
        while isinstance(command, click.Group) and words and re.fullmatch("[a-z]+", words[0]):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, call
        flags = {
            flag for each in command.get_params(click.Context(command)) for flag in each.opts + each.secondary_opts
        }
        assert set(re.findall(r"(?<!\S)--[a-z-]+", call)) <= flags, call


def code_of(page):
    return [*blocks_of(page, "sh"), *blocks_of(page, "console"), *re.findall(r"`[^`\n]+`", page.read_text())]
