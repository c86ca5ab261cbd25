"""check, inspect, diff, convert, repair and rules."""

import json
import os
import resource
import shutil
import signal
from pathlib import Path

import pytest
from damage import check_damaged_copies


@pytest.fixture
def division(tensorvet, sources):
    tensorvet("convert", sources / "armnn/quantized-division.json", "-o", "division.armnn")
    return Path("division.armnn")


def edited(source, old, new, name="edited.json"):
    text = source.read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))
    return name


def test_check_gives_each_verdict_its_status(tensorvet, sources, division):
    Path("cut.armnn").write_bytes(division.read_bytes()[:100])
    Path("model.onnx").write_bytes(b"\x08\x07\x12\x07pytorch")
    for path, verdict, status in [
        (division, "valid", 0),
        (sources / "armnn/faults.json", "invalid", 1),
        ("cut.armnn", "malformed", 1),
        ("model.onnx", "unsupported", 2),
    ]:
        assert tensorvet.json("check", path, status=status)["files"][0]["verdict"] == verdict
    assert "truncated" in tensorvet("check", "cut.armnn", status=1)
    assert "No such file" in tensorvet("check", "absent.armnn", status=2)


def test_check_finds_a_folders_models_by_their_bytes(tensorvet, division):
    Path("models/deep").mkdir(parents=True)
    shutil.copy(division, "models/deep/MODEL.BIN")
    shutil.copy(division, "models/misnamed.tosa")
    Path("models/notes.txt").write_text("no model")
    output = tensorvet("check", "models")
    assert output.count("valid (armnn") == 2
    assert "passed over 1 other file" in output


def test_check_shows_many_files_in_their_order(tensorvet, division):
    Path("models").mkdir()
    names = [f"models/{number:03}.armnn" for number in range(300)]
    for name in names:
        shutil.copy(division, name)
    for name in names[::7]:
        Path(name).write_bytes(Path(division).read_bytes()[:40])
    files = tensorvet.json("check", "models", status=1)["files"]
    assert [file["path"] for file in files] == names
    assert [file["path"] for file in files if file["verdict"] != "valid"] == names[::7]


def test_check_folds_repeats_of_a_rule_into_a_count(tensorvet):
    tensors = [{"name": f"t{i}", "type": "FP32", "shape": [0]} for i in range(25)]
    region = {"name": "main", "blocks": [{"name": "main", "tensors": tensors}]}
    Path("many.json").write_text(json.dumps({"version": {}, "regions": [region]}))
    output = tensorvet("check", "many.json", status=1)
    assert "25 times" in output
    assert "and 5 more" in output
    assert '"t24"' in tensorvet("check", "--all", "many.json", status=1)


def test_a_model_can_come_through_a_pipe(tensorvet, sources):
    text = (sources / "tosa/shapes.json").read_text()
    assert "valid (tosa" in tensorvet("check", "/dev/stdin", input=text)


def test_inspect_keeps_the_shapes_apart_and_spells_the_dims_state(tensorvet, sources):
    tensors = tensorvet.json("inspect", sources / "tosa/shapes.json")["tensors"]
    assert [tensor["shape"] for tensor in tensors] == [[], [1], None, [None]]
    table = tensorvet("inspect", "--dims-state", sources / "armnn/unknown-size.json")
    assert "sizes [0,1,1] state [0,-1,0]" in table
    assert "scales [2.6e-07,1e-45]" in tensorvet("inspect", sources / "armnn/per-axis.json")


def test_a_layers_name_cannot_steer_the_terminal(tensorvet, sources):
    original = sources / "armnn/quantized-division.json"
    model = edited(original, '"a"', r'"\u001b[2J\u009b\r"')
    outputs = [
        tensorvet("inspect", model),
        tensorvet("diff", model, original, status=1),
        tensorvet("eval", model, status=2),
    ]
    for output in outputs:
        assert "[2J" in output
        assert not set(output) & set("\x1b\x9b\r")


def test_diff_sees_through_generations_and_formats_to_one_change(tensorvet, sources):
    tosa = sources / "tosa/integer-division.json"
    tensorvet("convert", tosa, "-o", "old.tosa", "--to", "0.70")
    tensorvet("convert", tosa, "-o", "other.armnn")
    assert tensorvet.json("inspect", "other.armnn")["format"] == "armnn"
    assert tensorvet("diff", "old.tosa", "other.armnn") == "0 differences\n"
    changed = edited(tosa, "[1, 2]", "[2, 1]")
    (difference,) = tensorvet.json("diff", "other.armnn", changed, status=1)["differences"]
    assert (difference["field"], difference["first"], difference["second"]) == (
        "shape",
        "[1,2]",
        "[2,1]",
    )


@pytest.mark.parametrize("name", ["armnn/per-axis", "armnn/override", "tosa/constants"])
def test_convert_goes_through_json_and_back_to_the_same_bytes(tensorvet, sources, name):
    tensorvet("convert", sources / f"{name}.json", "-o", "first.bin")
    tensorvet("convert", "first.bin", "-o", "text.JSON")
    assert json.loads(Path("text.JSON").read_text())
    tensorvet("convert", "text.JSON", "-o", "second.bin")
    tensorvet("convert", "second.bin", "-o", "again.json")
    assert Path("again.json").read_text() == Path("text.JSON").read_text()
    assert tensorvet("diff", "first.bin", "second.bin") == "0 differences\n"


def test_converting_an_ambiguous_file_to_its_own_generation_settles_it(tensorvet):
    block = {"name": "main", "tensors": [{"name": "x", "type": "FP32"}], "inputs": ["x"]}
    version = {"_major": 1, "_minor": 0, "_patch": 0, "_draft": True}
    model = {"version": version, "regions": [{"name": "main", "blocks": [block]}]}
    Path("draft.json").write_text(json.dumps(model))
    tensorvet("convert", "draft.json", "--generation", "G5", "-o", "draft.tosa")
    assert "ambiguous" in tensorvet("inspect", "draft.tosa", status=2)
    tensorvet("convert", "draft.tosa", "--generation", "G6", "--to", "1.0", "-o", "settled.tosa")
    assert tensorvet.json("inspect", "settled.tosa")["generation"] == "1.0"
    tensorvet("diff", "--generation", "G6", "draft.tosa", "settled.tosa")


def test_a_refused_conversion_lists_its_losses_and_writes_nothing(tensorvet, sources):
    Path("out.armnn").write_text("kept")
    model = sources / "armnn/scalar-and-unranked.json"
    output = tensorvet("convert", model, "-o", "out.armnn", "--to", "19.08", status=2)
    assert "a scalar shape" in output
    assert "an unranked shape" in output
    assert os.listdir() == ["out.armnn"]
    assert Path("out.armnn").read_text() == "kept"


def test_a_write_that_fails_halfway_leaves_the_old_file(tensorvet, division):
    def allow_small_files_only():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    Path("out.json").write_text("kept")
    options = {"preexec_fn": allow_small_files_only, "restore_signals": False}
    assert "too large" in tensorvet("convert", division, "-o", "out.json", status=2, **options)
    assert sorted(os.listdir()) == ["division.armnn", "out.json"]
    assert Path("out.json").read_text() == "kept"


@pytest.mark.parametrize("command", ["convert", "repair"])
def test_an_input_is_replaced_only_when_asked(tensorvet, division, command):
    Path("link.armnn").symlink_to(division)
    assert "--overwrite" in tensorvet(command, division, "-o", "link.armnn", status=2)
    tensorvet(command, division, "-o", "link.armnn", "--overwrite")
    assert Path("link.armnn").is_symlink()


def test_repair_leaves_what_would_be_a_guess(tensorvet, root):
    model = root / "golden/frozen/armnn/19.08/div-const-s16.armnn"
    output = tensorvet("repair", model, "-o", "out.armnn", status=1)
    assert "0 faults mended, 1 left" in output
    assert Path("out.armnn").read_bytes() == model.read_bytes()


def test_repair_adds_what_can_only_be_empty(tensorvet, sources):
    model = edited(sources / "armnn/per-axis.json", "inputIds: [],", "")
    model = edited(Path(model), 'layerName: "out",', "")
    assert "2 faults mended, 0 left" in tensorvet("repair", model, "-o", "out.json")
    tensorvet("check", "out.json")


@pytest.mark.parametrize(
    "name", ["frozen/armnn/20.08/div-const-f32.armnn", "generated/tosa/1.0/constants.tosa"]
)
def test_damaged_files_get_a_verdict_within_a_memory_cap(tensorvet, root, name):
    check_damaged_copies(tensorvet, root / "golden" / name)


def test_rules_explains_a_rule_or_a_group(tensorvet):
    assert "What to do:" in tensorvet("rules", "Shape.Mask-Length")
    assert "shape.scalar" in tensorvet("rules", "shape")
    assert "no rule" in tensorvet("rules", "shap", status=2)


def test_a_wrong_command_line_is_status_2(tensorvet):
    assert "conform" in tensorvet(status=2)
    assert "--help" in tensorvet("check", "--no-such-option", status=2)
    assert tensorvet("--version").startswith("tensorvet 0.")
