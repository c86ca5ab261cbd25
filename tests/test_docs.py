"""Runs the commands that the manual shows.

In a `console` block, a line that starts with "$ " is a command, and the lines after it are what it
prints. "..." stands for any text.
"""

import os
import re
import subprocess
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def fenced(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def sessions_in(page):
    """The blocks of a guide build on each other. Any other block stands alone."""
    blocks = fenced(page, "console")
    return ["".join(blocks)] if page.stem.startswith("guide") else blocks


@pytest.mark.parametrize(
    "block",
    [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(sessions_in(page))
    ],
)
def test_each_command_prints_what_is_shown(block, build, request):
    if "tensorvet-adapter-armnn" in block:
        request.getfixturevalue("armnn_2008")
    for folder in ("conformance", "examples", "golden", "tests"):
        Path(folder).symlink_to(ROOT / folder)
    environment = os.environ | {"PATH": f"{build / 'bin'}:{os.environ['PATH']}"}
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        printed = subprocess.run(
            f"({command}) 2>&1", shell=True, env=environment, stdout=subprocess.PIPE, text=True
        ).stdout
        pattern = ".*".join(re.escape(part.strip()) for part in shown.split("..."))
        assert re.fullmatch(pattern, printed.strip(), re.DOTALL), f"$ {command}\n{printed}"


def test_each_script_and_link_that_a_page_names_exists():
    for page in PAGES:
        text = page.read_text()
        for script in re.findall(r"(?<![\w/.])(?:scripts|ci)/[\w-]+(?![\w.-])", text):
            assert os.access(ROOT / script, os.X_OK), f"{page.name}: {script}"
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", text):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


def test_the_page_of_rules_is_what_their_table_gives(tensorvet):
    assert (ROOT / "docs/rules.md").read_text() == tensorvet("rules", "--markdown")


def test_every_option_is_in_the_manual(tensorvet):
    manual = "".join(page.read_text() for page in PAGES)
    commands = re.findall(r"^  ([a-z]+)  ", tensorvet("--help"), re.MULTILINE)
    assert len(commands) > 10
    for command in commands:
        for option in set(re.findall(r"--[a-z-]+", tensorvet(command, "--help"))) - {"--help"}:
            assert re.search(rf"{option}(?![\w-])", manual), f"{command} {option}"


def test_each_finding_names_a_case_that_its_library_is_known_to_fail():
    sections = re.split(r"^## ", (ROOT / "docs/findings.md").read_text(), flags=re.MULTILINE)[1:]
    assert len(sections) == len(list((ROOT / "conformance/known-failures").glob("*.txt")))
    for section in sections:
        known = ROOT / re.search(r"conformance/known-failures/[\w.-]+\.txt", section)[0]
        patterns = re.findall(r"^  (\S+)$", known.read_text(), re.MULTILINE)
        rows = re.findall(r"^\| .+ \| (.+) \| `(\S+)` \|$", section, re.MULTILINE)
        assert len(rows) > 5
        on_faulty_files = ["/bad-" in case for _, case in rows]
        assert on_faulty_files == sorted(on_faulty_files)
        for source, case in rows:
            assert source.strip()
            assert any(fnmatchcase(case, pattern) for pattern in patterns), case
