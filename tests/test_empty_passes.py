"""A run that judged nothing, or next to nothing, is not green."""

import json
import shlex
from pathlib import Path

import pytest
from unruly import unruly

EMPTY_FILE = ["--case", "armnn/read/buffer.sound/19.08/bad-empty-file"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--format", "tosa", "--accepts", ""], "empty"),
        (["--known-failures", ""], "empty"),
        (["--"], "nothing follows --"),
        (["--format", "tosa", "--accepts", "tool", "{}"], "in quotes"),
        (["python3", "-u", "adapter.py"], "goes after --"),
        (["--filter", "typo", "--shard", "1/2"], "no case ran"),
        (["--filter", "typo", "--list"], "no case is selected"),
    ],
)
def test_a_command_line_that_names_nothing_is_an_error(tensorvet, arguments, words):
    assert words in tensorvet("conform", *arguments, status=2)


def test_a_forgotten_adapter_is_pointed_out_and_costs_no_known_failure(tensorvet):
    assert "judges tensorvet's own core" in tensorvet("conform", *EMPTY_FILE)
    known = f"accepted {EMPTY_FILE[1]}  # why\n"
    Path("known.txt").write_text(known)
    output = tensorvet("conform", *EMPTY_FILE, "--write-known-failures", "known.txt", status=2)
    assert "no adapter is named" in output
    assert Path("known.txt").read_text() == known


def test_a_misspelt_command_is_named(tensorvet):
    assert 'no command "chek"' in tensorvet("chek", "model.tosa", status=2)


def test_an_adapter_that_declines_nearly_everything_is_not_green(tensorvet):
    output = tensorvet("conform", "--count", "0", "--json", "r.json", *unruly("declines"), status=2)
    assert "could not be judged" in output
    assert not json.loads(Path("r.json").read_text())["green"]
    tensorvet(
        "conform", "--count", "0", "--write-known-failures", "k", *unruly("declines"), status=2
    )
    assert not Path("k").exists()


def test_a_reply_as_long_as_the_largest_graph_with_every_default_spelt_out_is_taken(tensorvet):
    case = ["--case", "armnn/read/shape.unranked/20.08/f32", "--timeout", "120"]
    assert "1 passed" in tensorvet("conform", *case, *unruly("is-wordy"))


@pytest.mark.parametrize("manner", ["slips", "gives-no-json"])
def test_a_bug_in_a_python_adapter_is_not_the_librarys_refusal(tensorvet, manner):
    output = tensorvet("conform", *EMPTY_FILE, *unruly(manner), status=1)
    assert "garbled: the adapter itself failed" in output


@pytest.mark.parametrize("manner", ["uses-a-python-library", "uses-a-compiled-library"])
def test_any_error_of_the_library_is_its_refusal(tensorvet, manner):
    assert "1 passed" in tensorvet("conform", *EMPTY_FILE, *unruly(manner))


@pytest.mark.parametrize(
    ("manner", "status", "words"),
    [
        ("crashes-in-writing", 1, "in the writer: SIGABRT"),
        ("hangs-in-writing", 1, "in the writer: no answer (5 graphs)"),
        ("refuses-to-write", 2, "nothing was compared"),
    ],
)
def test_the_matrix_does_not_pass_a_writer_that_gives_nothing(tensorvet, manner, status, words):
    timeout = "3" if manner.startswith("hangs") else "60"
    command = shlex.join(unruly(manner)[1:])
    assert words in tensorvet("matrix", "--timeout", timeout, command, status=status)
