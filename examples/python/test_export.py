"""Gates a model exporter on tensorvet. Run it with pytest."""

import json
from pathlib import Path

import tensorvet


def export(path: Path, batch: int) -> Path:
    """Stands for your exporter. It writes a TFLite model that divides a by b."""
    tensors = [{"name": name, "type": "FLOAT32", "shape": [batch, 8]} for name in ("a", "b", "y")]
    operators = [{"inputs": [0, 1], "outputs": [2]}]
    graph = {"tensors": tensors, "inputs": [0, 1], "outputs": [2], "operators": operators}
    codes = [{"deprecated_builtin_code": 42, "builtin_code": "DIV"}]
    model = {"version": 3, "operator_codes": codes, "subgraphs": [graph], "buffers": [{}]}
    path.write_text(json.dumps(model))
    return path


def test_the_model_is_valid(tmp_path: Path) -> None:
    assert tensorvet.check(export(tmp_path / "model.json", batch=1))


def test_it_has_the_batch_size_that_was_asked_for(tmp_path: Path) -> None:
    tensors = tensorvet.inspect(export(tmp_path / "model.json", batch=4)).data["tensors"]
    assert [tensor["shape"] for tensor in tensors] == [[4, 8]] * 3


def test_only_shapes_change_with_the_batch_size(tmp_path: Path) -> None:
    one, four = (export(tmp_path / f"{batch}.json", batch) for batch in (1, 4))
    differences = tensorvet.diff(one, four, interface=True).data["differences"]
    assert {difference["field"] for difference in differences} == {"shape"}
