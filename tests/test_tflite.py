"""The file commands on TFLite models."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def edited(sources):
    """Writes a copy of a golden source, with each pair of texts exchanged."""

    def edit(name, *pairs, path="edited.json"):
        text = (sources / f"{name}.json").read_text()
        for old, new in pairs:
            assert old in text
            text = text.replace(old, new)
        Path(path).write_text(text)
        return path

    return edit


def differences(tensorvet, *arguments):
    found = tensorvet.json("diff", *arguments, status=1)["differences"]
    return [(each["field"], each["first"], each["second"]) for each in found]


def test_check_names_each_fault(tensorvet, sources):
    (file,) = tensorvet.json("check", sources / "tflite/faults.json", status=1)["files"]
    assert {each["rule"] for each in file["violations"] if each["level"] == "required"} == {
        "constant.buffer",
        "constant.payload-length",
        "graph.running-order",
        "quantization.axis",
        "quantization.zero-points",
        "shape.signature",
    }


def test_an_empty_shape_is_unranked_only_where_another_tensor_has_the_flag(tensorvet, edited):
    def shapes(*pairs):
        tensors = tensorvet.json("inspect", edited("tflite/shapes", *pairs))["tensors"]
        return [each["shape"] for each in tensors[:2]]

    assert shapes() == [[], None]
    assert shapes((", has_rank: true", "")) == [[], []]


def test_an_archive_survives_a_rewrite_and_a_trip_through_json(tensorvet, sources):
    tensorvet("convert", sources / "tflite/per-axis.json", "-o", "model.tflite")
    with zipfile.ZipFile("model.tflite", "a") as archive:
        archive.writestr("labels.txt", "cat\ndog\n")
    tensorvet("convert", "model.tflite", "-o", "trip.json")
    tensorvet("convert", "trip.json", "-o", "trip.tflite")
    tensorvet("convert", "model.tflite", "-o", "newer.tflite", "--to", "T7")
    for copy in ("trip.tflite", "newer.tflite"):
        assert zipfile.ZipFile(copy).read("labels.txt") == b"cat\ndog\n"
        tensorvet("diff", "model.tflite", copy)


def test_unknown_bytes_after_the_model_stop_a_rewrite(tensorvet, sources):
    tensorvet("convert", sources / "tflite/per-axis.json", "-o", "model.tflite")
    Path("model.tflite").write_bytes(Path("model.tflite").read_bytes() + b"compiled code" * 9)
    tensorvet("check", "model.tflite")
    tensorvet("convert", "model.tflite", "-o", "model.json", status=2)
    assert not Path("model.json").exists()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("quantized-division", '"dividend"', '"numerator"'),
        ("quantized-division", "[99, 97, 116]", "[99, 97, 114]"),
        ("quantized-division", "RELU6", "RELU"),
        ("quantized-division", "version: 2", "version: 1"),
        ("per-axis", "zero_point: [1, -2]", "zero_point: [1, -1]"),
        ("constants", "values: [1, 0]", "values: [0, 0]"),
        ("constants", "104, 105", "104, 111"),
        ("constants", "[1, 2, 3]", "[1, 2, 4]"),
        ("constants", '"Mine"', '"Yours"'),
        ("constants", "[0, -1, 1, 2]", "[0, 1, -1, 2]"),
    ],
)
def test_diff_sees_each_part(tensorvet, sources, edited, name, old, new):
    other = edited(f"tflite/{name}", (old, new))
    assert differences(tensorvet, sources / f"tflite/{name}.json", other)


def test_a_model_without_names_does_not_differ_from_itself(tensorvet, edited):
    names = [(f'name: "{name}", ', "") for name in ("scalar", "unranked", "empty", "state")]
    model = edited("tflite/shapes", *names)
    assert tensorvet("diff", model, model) == "0 differences\n"


@pytest.mark.parametrize("other", ["armnn", "tosa"])
def test_an_integer_division_crosses_and_comes_back(tensorvet, sources, other):
    model = sources / "tflite/integer-division.json"
    tensorvet("convert", model, "-o", f"there.{other}")
    tensorvet("convert", f"there.{other}", "-o", "back.tflite")
    assert tensorvet("diff", model, "back.tflite") == "0 differences\n"
    printed = tensorvet("eval", f"there.{other}", "-i", "a=-7,7,9,0", "-i", "b=2,-2")
    assert "= -3, -3, 4, 0" in printed


def test_a_crossing_names_what_it_would_lose(tensorvet, sources):
    model = sources / "tflite/quantized-division.json"
    printed = tensorvet("convert", model, "-o", "there.armnn", status=2)
    assert all(lost in printed for lost in ("fused_activation_function", 'metadata "labels"'))
    assert not Path("there.armnn").exists()


def test_diff_says_whether_a_converter_kept_the_interface(tensorvet, sources, edited):
    model = sources / "tflite/integer-division.json"
    assert "not compared: the operators" in tensorvet(
        "diff", model, sources / "tosa/integer-division.json"
    )
    swapped = edited("tosa/integer-division", ('inputs: ["a", "b"],\n', 'inputs: ["b", "a"],\n'))
    assert differences(tensorvet, model, swapped) == [
        ("position", "0", "1"),
        ("position", "1", "0"),
    ]
    narrowed = edited("tosa/integer-division", ("[1, 2]", "[1, 1]"))
    assert differences(tensorvet, model, narrowed) == [("shape", "[1,2]", "[1,1]")]


def test_diff_of_interfaces_compares_scales_where_both_formats_store_them(tensorvet, sources):
    model = sources / "tflite/quantized-division.json"
    found = differences(tensorvet, model, sources / "armnn/quantized-division.json")
    assert {field for field, _, _ in found} == {"type", "shape", "quantization"}
    printed = tensorvet("diff", model, sources / "tosa/integer-division.json", status=1)
    assert "the scales and zero points of 3 tensors" in printed


def test_eval_applies_each_rows_zero_point_and_the_fused_activation(tensorvet, sources):
    printed = tensorvet("eval", sources / "tflite/per-axis.json", "-i", "a=8,8,8,8")
    assert "= 8, 4, 2, 1" in printed
    np.save("a.npy", np.int8([[3, 100], [-5, 5]]))
    model = sources / "tflite/quantized-division.json"
    assert "= 1, 25, 1, 11" in tensorvet("eval", model, "-i", "a=a.npy", "-i", "b=127,1")


def test_repair_mends_the_axis_of_a_vector(tensorvet, edited):
    model = edited(
        "tflite/per-axis",
        ("[2, 2]", "[2]"),
        ("[3, 5, 0, 2]", "[3, 5]"),
        ("[1, -2]", "[1, -2], quantized_dimension: 3"),
    )
    tensorvet("check", model, status=1)
    assert "quantized_dimension 3 is now 0" in tensorvet("repair", model, "-o", "mended.tflite")
    tensorvet("check", "mended.tflite")


def test_the_small_samples_evaluate_as_an_independent_program_expects(tensorvet, samples):
    expected = json.loads((samples / "tflite/small/expected.json").read_text())
    del expected["empty_data"]  # LiteRT refuses it.
    del expected["unranked"]  # No tensor of it has the flag has_rank, so all are scalars.
    assert len(expected) > 30
    for name, sample in expected.items():
        inputs = []
        for position, given in enumerate(sample["feed"]):
            np.save(
                f"{position}.npy", np.array(given["values"], given["type"]).reshape(given["shape"])
            )
            inputs += ["-i", f"#{position}={position}.npy"]
        model = samples / f"tflite/small/{name}.tflite"
        (output,) = tensorvet.json("eval", model, *inputs)["outputs"]
        assert (output["shape"], output["values"]) == (
            sample["want"]["shape"],
            sample["want"]["values"],
        ), name


@pytest.mark.parametrize(
    ("kind", "fields", "is_valid"),
    [
        ("Blockwise", {"block_size": 1}, True),
        ("Blockwise", {"block_size": 0}, False),
        ("Blockwise", {"block_shape": [1, 2]}, True),
        ("Blockwise", {"block_shape": [0, 2]}, False),
        ("Blockwise", {"block_shape": [2]}, False),
        ("Blockwise", {"block_shape": [1, 1, 2]}, False),
        ("MultiAxis", {"quantized_dimensions": [0, 1]}, True),
        ("MultiAxis", {"quantized_dimensions": [1], "block_size": 2}, True),
        ("MultiAxis", {"quantized_dimensions": [1], "block_size": -1}, False),
        ("MultiAxis", {"quantized_dimensions": [2, 0]}, False),
        ("MultiAxis", {"quantized_dimensions": [-1]}, False),
        ("MultiAxis", {}, False),
    ],
)
def test_details_of_quantization_must_fit_the_rank(tensorvet, kind, fields, is_valid):
    details = {"scales": 1, "zero_points": -1} | fields
    quantization = {"details_type": f"{kind}Quantization", "details": details}
    tensors = [
        {"name": "x", "type": "INT8", "shape": [2, 2], "quantization": quantization},
        {"name": "scales", "type": "FLOAT16", "shape": [2, 2], "buffer": 1},
    ]
    model = {
        "version": 3,
        "buffers": [{}, {"data": [0, 60] * 4}],
        "subgraphs": [{"tensors": tensors, "inputs": [0], "outputs": [0]}],
    }
    Path("model.json").write_text(json.dumps(model))
    if not is_valid:
        output = tensorvet("check", "model.json", status=1)
        assert "quantization.blocks" in output and "do not fit rank 2" in output
        return
    tensorvet("convert", "model.json", "--to", "T7", "-o", "model.tflite")
    tensorvet("convert", "model.tflite", "-o", "again.json")
    stored = json.loads(Path("again.json").read_text())["subgraphs"][0]["tensors"][0][
        "quantization"
    ]
    assert stored["details_type"] == quantization["details_type"]
    assert stored["details"].items() >= details.items()
