"""Intel's OpenVINO under test: its TFLite front end, and its CPU plugin at full precision.

Run it with the kit on the path: PYTHONPATH=conformance/kit/python python adapter.py
"""

import functools
import sys
import tempfile
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from tensorvet_adapter import Message, serve
from tensorvet_arrays import NUMPY_TYPES, from_array, interface, to_array

if find_spec("openvino_telemetry"):
    sys.exit("Uninstall openvino-telemetry first: with it, importing OpenVINO reports home.")

import openvino

TFLITE = {
    "format": "tflite",
    "generation": "T7",
    "types": [*(name for name in NUMPY_TYPES if "complex" not in name), "i4"],
    "lacks": ["block-scales", "external-data", "variable", "huge-graph", "huge-interface"],
    "shows": "interface",
    # It turns scales into operators, and gives an output the names of all that leads to it.
    "hidden_fields": ["name", "quantization", "variable"],
}
OPTIONS = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": "1"}


@functools.cache
def core() -> openvino.Core:
    return openvino.Core()


def load(request: Message) -> openvino.Model:
    path = Path(SCRATCH, "model.tflite")
    path.write_bytes(request["file"])
    try:
        return core().read_model(path)
    except RuntimeError as error:
        raise plain(error) from None


def plain(error: RuntimeError) -> ValueError:
    """A message's start tells causes apart, and OpenVINO's starts with places in its source."""
    lines = [line for line in str(error).splitlines() if line.strip()]
    telling = [line for line in lines if not line.startswith(("Exception from", "Check '"))]
    return ValueError("\n".join([*telling[:1], *lines]))


def describe(port: openvino.Output) -> Message:
    name = port.get_element_type().get_type_name()
    shape = port.get_partial_shape()
    sizes = None
    if shape.rank.is_static:
        sizes = [size.get_length() if size.is_static else None for size in shape]
    return {"type": "bool" if name == "boolean" else name, "shape": sizes}


def read(request: Message) -> Message:
    model = load(request)
    inputs = [describe(port) for port in model.inputs]
    return interface(inputs, [describe(port) for port in model.outputs])


def evaluate(request: Message) -> list[Message]:
    model = load(request)
    try:
        compiled = core().compile_model(model, "CPU", OPTIONS)
        outputs = compiled([to_array(given) for given in request["inputs"]])
    except RuntimeError as error:
        raise plain(error) from None
    return [from_array(outputs[position]) for position in range(len(compiled.outputs))]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as SCRATCH:
        serve(f"OpenVINO {version('openvino')}", [TFLITE], forks=True, read=read, evaluate=evaluate)
