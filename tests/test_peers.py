"""The real libraries, beyond the runs of the whole suite that ctest makes on them."""

import json
import shlex
import sys
from pathlib import Path

import numpy as np
from adapter_client import ask


def test_a_signed_constant_that_armnn_saves_runs_after_repair(tensorvet, armnn):
    tensor = {"type": "qasymm_s8", "shape": [2]}
    graph = {
        "tensors": [tensor, tensor | {"constant": True, "data": bytes([2, 256 - 3])}, tensor],
        "nodes": [
            {"kind": "input", "name": "a", "outputs": [0]},
            {"kind": "constant", "name": "c", "outputs": [1]},
            {"kind": "division", "name": "div", "inputs": [0, 1], "outputs": [2]},
            {"kind": "output", "name": "out", "inputs": [2]},
        ],
    }
    saved = ask([armnn.path], "write", graph=graph)["file"]
    Path("saved.armnn").write_bytes(saved)
    faults = int(ask([armnn.path], "read", file=saved)["status"] == "refused")
    assert faults == (armnn("--release").strip() == "20.08")
    assert tensorvet("check", "saved.armnn", status=faults).count("data_type is NONE") == faults
    tensorvet("repair", "saved.armnn", "-o", "mended.armnn")
    differences = tensorvet.json("diff", "saved.armnn", "mended.armnn", status=faults)
    assert len(differences["differences"]) == faults
    mended = Path("mended.armnn").read_bytes()
    reply = ask([armnn.path], "evaluate", file=mended, inputs=[tensor | {"data": bytes([8, 9])}])
    assert reply["outputs"][0]["data"] == bytes([4, 256 - 3])


def test_armnn_runs_what_the_core_writes_for_it(tensorvet, armnn, sources):
    model = sources / "armnn/quantized-division.json"
    tensorvet("convert", model, "-o", "ours.armnn", "--to", armnn("--release").strip())
    inputs = [{"data": bytes(each)} for each in ([0, 5, 24, 21], [4, 1, 6, 7])]
    reply = ask([armnn.path], "evaluate", file=Path("ours.armnn").read_bytes(), inputs=inputs)
    assert list(reply["outputs"][0]["data"]) == [0, 5, 4, 3]


def test_the_reference_model_runs_what_the_core_writes(tensorvet, tosa_tools, sources):
    for name, type_name, a, b in [
        ("integer", "i32", np.int32([[7, -7], [9, 0]]), np.int32([[2, -2]])),
        ("float", "f32", np.float32([41, 1]), np.float32([41, 3])),
    ]:
        tensorvet("convert", sources / f"tosa/{name}-division.json", "-o", "m.tosa", "--to", "1.1")
        inputs = [{"type": type_name, "shape": x.shape, "data": x.tobytes()} for x in (a, b)]
        reply = ask(tosa_tools, "evaluate", file=Path("m.tosa").read_bytes(), inputs=inputs)
        np.save("a.npy", a)
        np.save("b.npy", b)
        tensorvet("eval", "m.tosa", "-i", "a=a.npy", "-i", "b=b.npy", "-o", name)
        assert reply["outputs"][0]["data"] == np.load(f"{name}/out.npy").tobytes()


def test_each_generated_failure_of_armnn_shrinks_to_a_small_file(tensorvet, armnn):
    selection = ["--filter", "generated", "--count", "100", "--shrink-all", "--timeout", "120"]
    tensorvet("conform", *selection, "--json", "r.json", "--", armnn.path, status=1)
    cases = json.loads(Path("r.json").read_text())["cases"]
    shrunk = [case["shrunk"] for case in cases if case["outcome"] == "failed"]
    assert len(shrunk) > 10
    assert max(each["layers"] for each in shrunk) <= 5
    assert max(each["bytes"] for each in shrunk) <= 1024


def test_the_matrix_shows_an_unknown_size_silently_becoming_zero(tensorvet, armnn_2008):
    tensorvet("matrix", shlex.quote(str(armnn_2008.path)), "--json", "m.json", status=1)
    cells = {
        (cell["format"], cell["writer"], cell["reader"]): cell
        for cell in json.loads(Path("m.json").read_text())["cells"]
    }
    assert not cells["armnn", "tensorvet", "tensorvet"]["causes"]
    causes = cells["armnn", "tensorvet", "Arm NN 20.08"]["causes"]
    changed = [each["detail"] for each in causes if each["result"] == "changed"]
    assert any("should be [1,?,3], but is [1,0,3]" in detail for detail in changed)


def test_the_short_python_adapter_passes_most_of_what_it_claims(tensorvet, tosa_tools, root):
    adapter = root / "examples/python/adapter.py"
    tensorvet(
        "conform",
        "--filter",
        "*/shape.*",
        "--json",
        "r.json",
        "--",
        sys.executable,
        adapter,
        status=(0, 1),
    )
    total = json.loads(Path("r.json").read_text())["total"]
    assert total["passed"] > max(100, 5 * total["failed"])
