"""Files from the real libraries, against what an independent reader found in them."""

import json
from pathlib import Path

import pytest
from adapter_client import ask
from damage import check_damaged_copies

FAULTY = {
    "armnn/written/19.08/div-const-s16.armnn",
    "armnn/models/ad01_int8-20.08.armnn",
    "armnn/models/kws_ref_model-20.08.armnn",
    "tosa/refmodel-2023-09-15-cf84bc9-variable_add.tosa",
    "tosa/serlib-2021-04-26-2364dcd-test.tosa",
    "tflite/models/person_detect.tflite",
    # LiteRT refuses the first of these, and aborts when it prepares the second.
    "tflite/small/empty_data.tflite",
    "tflite/models/blockwise_quantized.tflite",
}
# These two differ from FP16 graphs of 1.0 in nothing.
AMBIGUOUS = {
    "tosa/refmodel-2025-01-24-1564881-tf-add_1x4x4x4_f32.tosa",
    "tosa/serlib-2025-01-13-bdee741-add_1x4x4x4_f32.tosa",
}


def comparable(tensors):
    """Neither order nor names are pinned."""
    keys = ("type", "shape", "quantization")
    plain = json.loads(json.dumps(tensors), parse_int=float)
    return sorted(json.dumps([each.get(key) for key in keys], sort_keys=True) for each in plain)


def test_inspect_agrees_on_every_file(tensorvet, samples):
    expected = json.loads((samples / "expected.json").read_text())
    assert len(expected) > 70
    for name, tensors in expected.items():
        options = []
        if name in AMBIGUOUS:
            assert tensorvet.json("inspect", samples / name, status=2)["ambiguous"]
            options = ["--generation", "G5"]
        reading = tensorvet.json("inspect", samples / name, *options, status=int(name in FAULTY))
        assert comparable(reading["tensors"]) == comparable(tensors), name


def test_check_flags_only_the_faulty_files(tensorvet, samples):
    files = tensorvet.json("check", samples, status=2)["files"]
    flagged = [Path(each["path"]) for each in files if each["verdict"] != "valid"]
    assert {str(path.relative_to(samples)) for path in flagged} == FAULTY


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("ad01_int8", ["constant.payload-tag"] * 10),
        ("kws_ref_model", ["constant.payload-tag"]),
    ],
)
def test_check_names_each_fault_of_a_real_model(tensorvet, samples, name, rules):
    (file,) = tensorvet.json("check", samples / f"armnn/models/{name}-20.08.armnn", status=1)[
        "files"
    ]
    assert [each["rule"] for each in file["violations"] if each["level"] == "required"] == rules


def test_a_repaired_model_runs_and_differs_only_in_its_mended_constants(tensorvet, samples, armnn):
    model = samples / "armnn/models/ad01_int8-20.08.armnn"
    tensorvet("repair", model, "-o", "mended.armnn")
    differences = tensorvet.json("diff", model, "mended.armnn", status=1)["differences"]
    assert [(each["field"], each["first"]) for each in differences] == [("data", "unreadable")] * 10
    assert ask([armnn.path], "read", file=model.read_bytes())["status"] == "refused"
    mended = Path("mended.armnn").read_bytes()
    assert mended.find(model.read_bytes()) > 0
    inputs = [{"type": "qasymm_s8", "shape": [1, 640], "data": bytes(640)}]
    reply = ask([armnn.path], "evaluate", file=mended, inputs=inputs)
    assert reply["status"] == "ok", reply
    assert len(set(reply["outputs"][0]["data"])) > 10


def test_damaged_copies_of_every_small_file_get_a_verdict(tensorvet, samples):
    models = [
        *samples.glob("armnn/**/*.armnn"),
        *samples.glob("tosa/*.tosa"),
        *samples.glob("tflite/small/*.tflite"),
    ]
    small = [model for model in models if model.stat().st_size < 2500]
    assert len(small) > 60
    for model in small:
        check_damaged_copies(tensorvet, model)
