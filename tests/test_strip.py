"""The strip command."""

import zipfile
from pathlib import Path

import pytest
from adapter_client import ask


def data_of(tensorvet, path, but="?"):
    tensors = tensorvet.json("inspect", path, "--data", status=(0, 1))["tensors"]
    chosen = [tensor for tensor in tensors if tensor.get("data") and but not in tensor["name"]]
    return [bytes.fromhex(tensor["data"]) for tensor in chosen]


@pytest.mark.parametrize("name", ["cnn_fp32", "cnn_int8", "cnn_a8w4", "outside-data"])
def test_no_weight_or_name_of_a_real_model_survives(tensorvet, inputs, name):
    model = inputs / f"real/{name}.tosa"
    tensorvet("strip", model, "-o", "out.tosa")
    stripped = Path("out.tosa").read_bytes()
    weights = [data for data in data_of(tensorvet, model, but="table") if len(data) > 100]
    assert weights
    assert not any(data[50:66] in stripped for data in weights)
    names = [tensor["name"] for tensor in tensorvet.json("inspect", model)["tensors"]]
    assert not any(name.encode() in stripped for name in names if len(name) > 4)
    assert b".py" not in stripped  # As in a stack trace.
    tensorvet("check", "out.tosa")


def test_a_loop_still_finds_its_renamed_blocks(tensorvet, inputs):
    tensorvet("strip", inputs / "real/while.tosa", "-o", "out.json")
    tensorvet("check", "out.json")
    assert '"body_graph": "n' in Path("out.json").read_text()


def test_signatures_lose_their_names_and_metadata_and_archives_go(tensorvet, sources):
    tensorvet("convert", sources / "tflite/quantized-division.json", "-o", "model.tflite")
    with zipfile.ZipFile("model.tflite", "a") as archive:
        archive.writestr("vocabulary.txt", "confidential")
    assert "the scales and zero points of 3 tensors" in tensorvet(
        "strip", "model.tflite", "-o", "out.tflite"
    )
    for text in (
        b"dividend",
        b"serving_default",
        b"labels",
        b"cat",
        b"vocabulary",
        b"confidential",
    ):
        assert text in Path("model.tflite").read_bytes()
        assert text not in Path("out.tflite").read_bytes()


def test_it_refuses_an_opaque_part_and_strips_strings_and_sparse_values(tensorvet, sources):
    model = sources / "tflite/constants.json"
    assert "has custom_options" in tensorvet("strip", model, "-o", "out.tflite", status=2)
    assert not Path("out.tflite").exists()
    Path("plain.json").write_text(model.read_text().replace(", custom_options: [1, 2, 3]", ""))
    printed = tensorvet("strip", "plain.json", "-o", "out.tflite")
    assert all(kept in printed for kept in ('"Mine"', "sparse indices"))
    empty_string = bytes([1, 0, 0, 0, 12, 0, 0, 0, 12, 0, 0, 0])
    assert data_of(tensorvet, "out.tflite") == [b"\x11\x01", empty_string, b"\x01\x01"]


def test_it_works_in_a_pipe_and_keeps_its_input(tensorvet, inputs):
    model = inputs / "real/cnn_fp32.tosa"
    with model.open() as source, open("piped.tosa", "w") as sink:
        done = tensorvet.start("strip", "-", "-o", "-", stdin=source, stdout=sink)
        assert done.wait() == 0
    tensorvet("strip", model, "-o", "out.tosa")
    assert Path("piped.tosa").read_bytes() == Path("out.tosa").read_bytes()
    assert "--overwrite" in tensorvet("strip", "out.tosa", "-o", "out.tosa", status=2)


def test_the_reference_model_reads_what_is_stripped(tensorvet, tosa_tools, inputs):
    for name in ("cnn_fp32", "cnn_int8", "misc", "while"):
        tensorvet("strip", inputs / f"real/{name}.tosa", "-o", "out.tosa")
        reply = ask(tosa_tools, "prepare", file=Path("out.tosa").read_bytes())
        assert reply["status"] == "ok", (name, reply)


def test_armnn_prepares_what_is_stripped(tensorvet, armnn, samples):
    tensorvet("strip", samples / "armnn/models/pretrainedResnet-20.08.armnn", "-o", "out.armnn")
    assert ask([armnn.path], "prepare", file=Path("out.armnn").read_bytes())["status"] == "ok"
