"""Files on which a verdict is easy to get wrong."""

import json
import os
import shutil
from pathlib import Path

import pytest

STATUS = {"valid": 0, "invalid": 1, "malformed": 1, "unsupported": 2}


@pytest.mark.parametrize(
    ("name", "verdict", "words"),
    [
        ("depthwise-axis0.armnn", "valid", "20.05"),
        ("depthwise-axis1.armnn", "invalid", "quantizationDim is 1"),
        ("unranked-shift.tosa", "valid", "draft true"),
        ("intdiv-shape.tosa", "invalid", "only 0.80 divides shape values"),
        ("intdiv-on-floats.tosa", "invalid", "RECIPROCAL and MUL"),
        ("bytes-overflow.tosa", "invalid", "bytes or more"),
        ("mx-scale-past-end.tosa", "malformed", "block scales at byte"),
        ("mx-scale-type-200.tosa", "invalid", "scale_type is 200"),
        ("version-1.9.tosa", "unsupported", "version 1.9.0"),
        ("library-stamp.tosa", "valid", "version 1.0.0, draft false, library 2026.11.0"),
        ("size-prefixed.tosa", "unsupported", "size-prefixed TOSA"),
        ("model.vgf", "unsupported", "VGF"),
        ("model.mlir", "unsupported", "MLIR text"),
        ("model.caffemodel", "unsupported", "not a model of any format"),
        ("add-unequal-ranks.armnn", "valid", "same meaning from release 20.11"),
        ("hardswish.armnn", "valid", "same meaning from release 20.05"),
        ("gather-20.02.json", "valid", "releases after 20.05 fail on it"),
    ],
)
def test_check_gives_the_true_verdict(tensorvet, inputs, name, verdict, words):
    output = tensorvet("check", inputs / "verdicts" / name, status=STATUS[verdict])
    assert f"{name}: {verdict}" in output
    assert words in output


def test_the_stamps_are_in_each_listing(tensorvet, inputs):
    model = inputs / "verdicts/library-stamp.tosa"
    stamps = {"version": "1.0.0", "draft": False, "library": "2026.11.0", "min_reader": "2026.8.0"}
    assert tensorvet.json("inspect", model)["stamps"] == stamps
    assert tensorvet.json("check", model)["files"][0]["stamps"] == stamps
    assert "library 2026.11.0" in tensorvet("inspect", model)


@pytest.mark.parametrize(
    ("name", "target"), [("hardswish", "20.02"), ("add-unequal-ranks", "20.08")]
)
def test_convert_refuses_a_release_that_cannot_run_the_file(tensorvet, inputs, name, target):
    model = inputs / f"verdicts/{name}.armnn"
    assert "cannot hold" in tensorvet("convert", model, "--to", target, "-o", "out.armnn", status=2)


def test_a_gather_gains_the_descriptor_that_later_releases_need(tensorvet, inputs):
    tensorvet("convert", inputs / "verdicts/gather-20.02.json", "--to", "20.08", "-o", "out.json")
    layers = json.loads(Path("out.json").read_text())["layers"]
    (gather,) = [each["layer"] for each in layers if each["layer_type"] == "GatherLayer"]
    assert gather["descriptor"] == {}


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("unreadable-data", 1, "1 (0x1) at element 0 -> -99"),
        ("variable-order", 1, "order: after 0 writes -> after 1 write"),
        ("weights-layout", 1, "(0x4) at element 1 -> 1e-45 (0x1)"),
        ("activation", 1, "activationFunction: ReLu -> TanH"),
        ("clamp", 1, "max_val: 6 -> 1"),
        ("block-scales", 1, "scale_data: "),
        ("layer-order", 0, "0 differences"),
    ],
)
def test_diff_gives_0_only_if_all_is_compared_and_equal(tensorvet, inputs, name, status, words):
    first, second = sorted(inputs.glob(f"pairs/{name}-[ab].*"))
    assert words in tensorvet("diff", first, second, status=status)
    assert tensorvet("diff", first, first) == "0 differences\n"


def test_a_draft_in_json_does_not_silently_become_the_newest_generation(tensorvet, sources):
    draft = sources / "tosa/opaque.json"
    assert "a draft that fits generation" in tensorvet("check", draft)
    assert "--generation" in tensorvet("convert", draft, "-o", "out.tosa", status=2)
    tensorvet("convert", draft, "--generation", "G6", "-o", "out.tosa")
    assert tensorvet.json("inspect", "out.tosa")["family"] == "G6"


def test_a_round_trip_through_json_leaves_a_file_unambiguous(tensorvet, sources):
    tensorvet("convert", sources / "tosa/float-division.json", "--to", "1.1", "-o", "first.tosa")
    tensorvet("convert", "first.tosa", "-o", "text.json")
    tensorvet("convert", "text.json", "-o", "second.tosa")
    assert tensorvet.json("inspect", "second.tosa")["generation"] == "1.1"


def test_check_says_what_it_passes_over_and_follows_links(tensorvet, sources):
    os.makedirs("models")
    os.makedirs("elsewhere")
    shutil.copy(sources / "armnn/faults.json", "elsewhere")
    Path("models/linked").symlink_to("../elsewhere")
    Path("models/loop").symlink_to(".")
    Path("models/gone.armnn").symlink_to("nowhere")
    Path("models/wide.json").write_text((sources / "tosa/shapes.json").read_text(), "utf-16")
    Path("models/notes.txt").write_text("no model")
    report = tensorvet.json("check", "models", status=2)
    assert {each["path"]: each["verdict"] for each in report["files"]} == {
        "models/gone.armnn": "unsupported",
        "models/linked/faults.json": "invalid",
        "models/wide.json": "unsupported",
    }
    assert report["passed_over"] == ["models/notes.txt"]


def test_json_with_a_version_that_tosa_never_had_is_refused(tensorvet, sources):
    text = (sources / "tosa/float-division.json").read_text()
    for version in ("_major: 7, _minor: 0", "_major: -1, _minor: 90", "_major: 0, _minor: -1"):
        Path("model.json").write_text(text.replace("_major: 0, _minor: 90", version))
        output = tensorvet("check", "model.json", status=2)
        assert "is not one of 0.23 to 0.100 or 1.0 to 1.1" in output
