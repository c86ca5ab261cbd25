"""What an implementation says that it is, and how a command is judged by its exit status."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

RANK_0 = "armnn/read/shape.rank/19.08/bad-rank0"
UNRANKED = "armnn/read/shape.unranked/20.08/f32"


def claims(error_statuses=None, tags=(), **of_format):
    content = {"formats": [{"format": "armnn", "generation": "20.08", **of_format}], "tags": tags}
    if error_statuses:
        content["error_statuses"] = error_statuses
    Path("claims.json").write_text(json.dumps(content))
    return ["--claims", "claims.json"]


def judged(tensorvet, command, *options, status=0):
    tensorvet("conform", *options, "--accepts", command, "--json", "r.json", status=status)
    return json.loads(Path("r.json").read_text())


def causes(report):
    return {case["cause"] for case in report["cases"] if case["outcome"] == "failed"}


def test_a_command_that_refuses_everything_passes_nothing(tensorvet):
    report = judged(tensorvet, "false", *claims(), "--filter", "shape.rank", status=(1, 2))
    assert report["total"]["passed"] == 0
    assert report["total"]["failed"] > 0


def test_what_is_not_claimed_may_be_refused_but_not_crashed_on(tensorvet):
    selection = ["--filter", UNRANKED, "--filter", "armnn/read/type.kept/20.08/*"]
    options = [*claims(lacks=["unranked"]), *selection, "--filter", "*/19.08/bad-empty-file"]
    is_unranked = f"{tensorvet.path} inspect {{}} | grep -q unranked"
    report = judged(tensorvet, f"test -s {{}} && ! ( {is_unranked} )", *options)
    assert {case["name"]: case["outcome"] for case in report["cases"]}[UNRANKED] == "skipped"
    assert "unranked" in " ".join(report["claims"])
    report = judged(
        tensorvet, f"test -s {{}} && ! ( {is_unranked} && kill -SEGV $$ )", *options, status=1
    )
    assert causes(report) == {"SIGSEGV on a valid file"}


def test_a_list_of_generations_leaves_out_those_between(tensorvet):
    Path("claims.json").write_text(
        '{"formats": [{"format": "tosa", "generations": ["0.80", "1.0"]}]}'
    )
    report = judged(tensorvet, "true", "--claims", "claims.json", "--filter", "type.kept")
    ran = {case["name"].split("/")[3] for case in report["cases"] if case["outcome"] == "passed"}
    assert ran == {"0.80", "1.0"}


def test_a_viewer_may_take_faulty_files(tensorvet):
    judged(tensorvet, "true", *claims(), "--filter", "shape.rank", status=1)
    judged(tensorvet, "true", *claims(validates=False), "--filter", "shape.rank")


@pytest.mark.parametrize(
    ("status", "error_statuses", "cause"),
    [
        (255, [255], None),
        (245, [255], "SIGSEGV"),
        (250, [255], "SIGABRT"),
        (3, [255], "exit status 3"),
        (3, None, None),
    ],
)
def test_only_the_stated_statuses_are_clean_errors(tensorvet, status, error_statuses, cause):
    command = f"{tensorvet.path} check {{}} >/dev/null || exit {status}"
    report = judged(
        tensorvet, command, *claims(error_statuses), "--case", RANK_0, status=1 if cause else 0
    )
    assert [found[: len(cause)] for found in causes(report)] == ([cause] if cause else [])


def test_a_cause_is_the_error_and_not_the_last_line(tensorvet):
    command = "echo 'error: no such layer' >&2; echo 'warning: a file was left open' >&2; exit 1"
    report = judged(tensorvet, command, *claims(), "--case", UNRANKED, status=1)
    assert causes(report) == {"error: no such layer"}


@pytest.mark.parametrize(
    ("of_format", "words"),
    [({"lacks": ["typo"]}, "typo"), ({"types": ["typo"]}, "typo"), ({"generation": "9"}, "9")],
)
def test_a_mistake_in_the_claims_is_named(tensorvet, of_format, words):
    assert words in tensorvet("conform", *claims(**of_format), "--accepts", "true", status=2)


def test_a_replay_command_holds_any_characters(tensorvet):
    command = """test "it's \\ $HOME `echo é`\t" = never"""
    output = tensorvet("conform", *claims(), "--case", UNRANKED, "--accepts", command, status=1)
    replay = re.search(r"replay: (.*)", output)[1]
    shown = subprocess.run(
        ["bash", "-c", f"printf '%s\\0' {replay}"], capture_output=True, text=True, check=True
    )
    assert command in shown.stdout.split("\0")


def test_a_timeout_is_tried_again_before_it_counts(tensorvet):
    command = "test -e slept || { touch slept; sleep 1000; }"
    report = judged(tensorvet, command, *claims(), "--case", UNRANKED, "--timeout", "3")
    assert Path("slept").exists()
    assert report["total"]["passed"] == 1


def test_an_entry_with_a_tag_holds_only_where_the_tag_is(tensorvet):
    Path("known.txt").write_text(f"accepted @npu {RANK_0}  # why\n")
    options = ["--case", RANK_0, "--known-failures", "known.txt"]
    judged(tensorvet, "true", *claims(tags=["npu"]), *options)
    judged(tensorvet, "true", *claims(tags=["cpu"]), *options, status=1)


def test_updating_with_a_filter_keeps_the_other_entries(tensorvet):
    other = "armnn/read/graph.acyclic/*/bad-*"
    Path("known.txt").write_text(f"accepted {other}  # takes cycles\n")
    judged(
        tensorvet,
        "true",
        *claims(),
        "--filter",
        "shape.rank",
        "--write-known-failures",
        "known.txt",
        status=(0, 1),
    )
    assert other in Path("known.txt").read_text()
    report = judged(
        tensorvet, "true", *claims(), "--filter", "shape.rank", "--known-failures", "known.txt"
    )
    assert "has no reason yet" in " ".join(report["remarks"])


def test_an_entry_that_covers_everything_is_pointed_out(tensorvet):
    Path("known.txt").write_text("accepted */*  # why\n")
    report = judged(tensorvet, "true", *claims(), "--case", RANK_0, "--known-failures", "known.txt")
    assert "covers every case" in " ".join(report["remarks"])


def test_the_page_shows_what_changed_and_a_text_to_file(tensorvet):
    options = [*claims(), "--case", RANK_0]
    judged(tensorvet, f"{shlex.quote(str(tensorvet.path))} check {{}}", *options)
    before = json.loads(Path("r.json").read_text())
    after = judged(tensorvet, "true", *options, status=1)
    Path("before.json").write_text(json.dumps(before | {"implementation": after["implementation"]}))
    tensorvet("report", "r.json", "--since", "before.json", "--html", "page.html", status=1)
    page = Path("page.html").read_text()
    assert "new: accepted: a file that breaks shape.rank" in page
    assert "Expected" in page


def test_the_totals_of_one_library_on_two_machines_are_told_apart(tensorvet):
    report = judged(tensorvet, "true", *claims(), "--case", RANK_0, status=1)
    for machine in ("x86_64", "aarch64"):
        Path(f"{machine}.json").write_text(json.dumps(report | {"tags": [machine]}))
    table = tensorvet("report", "x86_64.json", "aarch64.json", "--html", "page.html", status=1)
    for shown in (table, Path("page.html").read_text()):
        assert "(x86_64): 0 passed" in shown
        assert "(aarch64): 0 passed" in shown


def test_a_misspelt_member_is_pointed_out(tensorvet):
    output = tensorvet(
        "conform", *claims(lack=["unranked"]), "--case", UNRANKED, "--accepts", "true"
    )
    assert "no member has such a name: lack" in " ".join(output.split())
    assert "IGNORED" not in tensorvet("conform", "--case", UNRANKED)


def test_a_member_that_is_no_list_is_named(tensorvet):
    output = tensorvet("conform", *claims(types="f32"), "--accepts", "true", status=2)
    assert "formats: types: it is not a list" in output


def test_stale_entries_are_counted_and_then_taken_out(tensorvet):
    Path("known.txt").write_text(f"refused {UNRANKED}  # why\n")
    run = ["--generation", "20.08", "--case", UNRANKED, "--accepts", "true"]
    output = tensorvet("conform", "--known-failures", "known.txt", *run, status=1)
    assert "--write-known-failures takes out" in output
    assert "1 stale pattern" in output
    assert tensorvet("conform", "--write-known-failures", "known.txt", *run).endswith("known.txt\n")
    assert UNRANKED not in Path("known.txt").read_text()
