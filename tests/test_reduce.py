"""The reduce command, against small programs that fail on purpose."""

import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

# No other operator's file has these bytes: they are the name of a custom operator.
CRASHES = "grep -q Culprit {} && kill -SEGV $$ || true"


def write_chain(length, culprit):
    """A TFLite chain of additions with weights. One of its operators is the custom one."""
    tensors = [{"name": "secret_input", "shape": [4, 6]}]
    operators = []
    for step in range(length):
        tensors.append({"name": f"secret_weights{step}", "shape": [6], "buffer": 1})
        tensors.append({"name": f"secret_sum{step}", "shape": [4, 6]})
        operands = {"inputs": [2 * step, 2 * step + 1], "outputs": [2 * step + 2]}
        operators.append(operands | {"opcode_index": int(step == culprit)})
    graph = {"tensors": tensors, "inputs": [0], "outputs": [2 * length], "operators": operators}
    codes = [{}, {"deprecated_builtin_code": 32, "custom_code": "Culprit"}]
    buffers = [{}, {"data": list(b"WXYZ" * 6)}]
    model = {"version": 3, "operator_codes": codes, "subgraphs": [graph], "buffers": buffers}
    Path("chain.json").write_text(json.dumps(model))


@pytest.fixture
def chain(tensorvet):
    def make(length=20, culprit=13):
        write_chain(length, culprit)
        tensorvet("convert", "chain.json", "-o", "chain.tflite")
        return "chain.tflite"

    return make


def operators_in(tensorvet, path):
    nodes = tensorvet.json("inspect", path, status=(0, 1))["nodes"]
    return [node.get("op") for node in nodes if node["kind"] not in ("input", "output", "constant")]


def reduce(tensorvet, model, command, *options, status=0):
    return tensorvet("reduce", model, "--fails", command, "-o", "out", *options, status=status)


@pytest.mark.parametrize("culprit", [0, 617, 999])
def test_one_culprit_among_a_thousand_takes_at_most_60_runs(tensorvet, chain, culprit):
    model = chain(1000, culprit)
    before = Path(model).read_bytes()
    printed = reduce(tensorvet, model, f"echo >> runs; {CRASHES}")
    assert "fails with SIGSEGV" in printed
    assert operators_in(tensorvet, "out") == ["CUSTOM"]
    assert (
        len(Path("runs").read_text()) == int(re.search(r"after (\d+) runs\nleft", printed)[1]) <= 60
    )
    assert not any(secret in Path("out").read_bytes() for secret in (b"secret", b"WXYZ"))
    assert Path(model).read_bytes() == before
    tensorvet("check", "out")


def test_several_jobs_give_the_same_model(tensorvet, chain):
    reduce(tensorvet, chain(), CRASHES)
    alone = Path("out").read_bytes()
    reduce(tensorvet, chain(), CRASHES, "--jobs", "3")
    assert Path("out").read_bytes() == alone


@pytest.mark.parametrize(
    ("needed", "left", "gone"),
    [("secret_sum13", "left: the names", b"WXYZ"), ("WXYZ", "left: weights (1)", b"secret")],
)
def test_it_strips_as_far_as_the_failure_allows(tensorvet, chain, needed, left, gone):
    assert left in reduce(tensorvet, chain(), f"! grep -q {needed} {{}}")
    assert needed.encode() in Path("out").read_bytes()
    assert gone not in Path("out").read_bytes()


@pytest.mark.parametrize(
    "otherwise",
    ["echo error: no culprit; exit 3", "echo error: bad layer 7; exit 4", "kill -ABRT $$"],
)
def test_another_way_of_failing_does_not_count(tensorvet, chain, otherwise):
    command = (
        f"grep -q Culprit {{}} && echo error: bad layer $(wc -c < {{}}) && exit 3; {otherwise}"
    )
    assert "fails with exit status 3: error: bad layer" in reduce(tensorvet, chain(), command)
    assert operators_in(tensorvet, "out") == ["CUSTOM"]


def test_matching_narrows_the_failure(tensorvet, chain):
    command = "grep -ao Culprit {}; echo error: no; exit 1"
    reduce(tensorvet, chain(), command, "--matching", "Culprit")
    assert operators_in(tensorvet, "out") == ["CUSTOM"]
    assert 'does not say "other"' in reduce(
        tensorvet, chain(), command, "--matching", "other", status=2
    )


def test_a_command_that_does_not_fail_is_reported_and_nothing_is_written(tensorvet, chain):
    output = reduce(tensorvet, chain(), "true", status=2)
    assert "does not fail on this model" in output
    assert "has no {} for the file" in output
    assert "did not start" in reduce(tensorvet, chain(), "no-such-program {}", status=2)
    assert not Path("out").exists()
    arguments = ["reduce", "chain.tflite", "--fails", "false", "-o", "./chain.tflite"]
    assert "never changed" in tensorvet(*arguments, status=2)


def test_it_copes_with_a_failure_that_comes_every_third_time(tensorvet, chain):
    command = f"echo >> runs; test $(($(wc -c < runs) % 3)) != 0 || {{ {CRASHES}; }}"
    assert "runs to fail in" in reduce(tensorvet, chain(), command)
    assert operators_in(tensorvet, "out") == ["CUSTOM"]


def test_an_invalid_model_keeps_its_violation_and_gains_none(tensorvet, inputs):
    def rules(path):
        (file,) = tensorvet.json("check", path, status=1)["files"]
        return {each["rule"] for each in file["violations"] if each["level"] == "required"}

    model = inputs / "mistakes/conv_bias_len.tosa"
    reduce(tensorvet, model, "false")
    assert rules("out") == rules(model)
    assert operators_in(tensorvet, "out") == ["CONV2D"]


@pytest.mark.parametrize("name", ["armnn/quantized-division", "tosa/float-division"])
def test_the_other_formats_reduce_too(tensorvet, sources, name):
    reduce(tensorvet, sources / f"{name}.json", "grep -q '^{' {} && exit 1")
    shapes = [tensor["shape"] for tensor in tensorvet.json("inspect", "out")["tensors"]]
    assert len(operators_in(tensorvet, "out")) <= 1
    assert all(size == 1 for shape in shapes for size in shape)


def test_an_adapter_stands_in_for_the_command(tensorvet, chain):
    Path("adapter.py").write_text(
        "import os, tensorvet_adapter\n"
        "claim = {'format': 'tflite', 'generation': 'T7', 'shows': 'nothing'}\n"
        "read = lambda request: b'Culprit' in request['file'] and os.abort() or None\n"
        "tensorvet_adapter.serve('mine', [claim], forks=True, read=read)\n"
    )
    printed = tensorvet("reduce", chain(), "-o", "out", "--", sys.executable, "adapter.py")
    assert "crash in read: SIGABRT" in printed
    assert operators_in(tensorvet, "out") == ["CUSTOM"]


def test_ctrl_c_writes_the_smallest_model_so_far(tensorvet, chain):
    command = (
        f"echo >> runs; test $(wc -c < runs) -lt 6 || {{ touch stuck; sleep 600; }}; {CRASHES}"
    )
    arguments = ["reduce", chain(64, 3), "--fails", command, "-o", "out"]
    process = tensorvet.start(*arguments, stdout=subprocess.PIPE, text=True)
    while not Path("stuck").exists() and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert "stopped early" in process.communicate()[0]
    assert process.returncode == 2
    assert 1 < len(operators_in(tensorvet, "out")) < 64
    assert b"secret" not in Path("out").read_bytes()


def test_when_time_is_up_it_writes_what_it_has(tensorvet, chain):
    printed = reduce(tensorvet, chain(), f"sleep 0.01; {CRASHES}", "--time", "0.001")
    assert all(text in printed for text in ("stopped early", "left: all of the original"))
    assert Path("out").read_bytes() == Path("chain.tflite").read_bytes()
