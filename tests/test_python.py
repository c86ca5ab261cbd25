"""The Python package, --library, and what else the wheel brings."""

import importlib
import json
import os
import sys
from pathlib import Path

import pytest


@pytest.fixture
def package(root, build, monkeypatch):
    monkeypatch.setenv("TENSORVET_PROGRAM", str(build / "bin/tensorvet"))
    monkeypatch.setenv("PYTHONPATH", str(root / "python"))
    monkeypatch.syspath_prepend(root / "python")
    return importlib.import_module("tensorvet")


def test_a_result_is_true_only_if_all_is_well(package, sources):
    assert package.check(sources / "tosa/shapes.json")
    result = package.check(sources / "tosa/shapes.json", sources / "tosa/faults.json")
    assert not result
    assert [each["verdict"] for each in result.data["files"]] == ["valid", "invalid"]
    assert not package.check(sources / "tosa/float-division.json", profile="PRO-INT")


def test_a_path_is_never_taken_for_an_option(package, sources):
    Path("--help").write_bytes((sources / "tosa/shapes.json").read_bytes())
    assert package.check("--help")
    assert package.inspect("--help").data["format"] == "tosa"
    assert package.diff("--help", "--help").data["differences"] == []


def test_no_result_is_an_error_with_the_programs_message(package):
    with pytest.raises(package.TensorvetError, match="No such file"):
        package.inspect("absent.tosa")


def test_conform_gives_the_report(package):
    assert package.conform(options=["--filter", "shape.rank"]).data["total"]["passed"] > 10
    result = package.conform(
        accepts="true", options=["--format", "tosa", "--filter", "buffer.sound"]
    )
    assert not result
    assert {finding["kind"] for finding in result.data["findings"]} == {"accepted"}


def test_the_example_gates_an_exporter(package, program, root):
    example = root / "examples/python/test_export.py"
    assert "3 passed" in program(sys.executable)("-m", "pytest", "-p", "no:cacheprovider", example)


def test_a_library_is_judged_by_name_with_its_list(tensorvet, sources, tosa_tools, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.delenv("PYTHONPATH")
    tensorvet("conform", "--library", "TOSA-tools", "--filter", "graph.names", "--json", "r.json")
    assert json.loads(Path("r.json").read_text())["total"]["known-failure"] > 0
    model = sources / "tflite/per-axis.json"
    for command in (["conform"], ["conform", "--list"], ["reduce", model, "-o", "small.tflite"]):
        output = tensorvet(*command, "--library", "litert", status=2)
        assert 'the adapter "litert" did not start' in output and "No module named" in output
    assert "litert, " in tensorvet("conform", "--library", "other", status=2)


def test_each_library_has_its_adapter_and_its_list(root):
    folder = root / "conformance"
    for name, entry in json.loads((folder / "adapters/libraries.json").read_text()).items():
        assert (folder / "adapters" / entry["adapter"]).exists()
        assert (folder / f"known-failures/{entry.get('list', name)}.txt").exists()


@pytest.mark.parametrize(
    ("words", "expected"),
    [("re", "report repair reduce"), ("reduce --ti", "--time --timeout"), ("check m", "")],
)
def test_bash_completes_commands_and_options(program, tensorvet, root, words, expected):
    script = (
        'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
        '_tensorvet "$1" "${COMP_WORDS[-1]}"; echo "${COMPREPLY[*]}"'
    )
    printed = program("bash")(
        "-c", script, root / "cli/completion.bash", tensorvet.path, *words.split()
    )
    assert printed.strip() == expected
