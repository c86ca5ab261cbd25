"""TFLite Micro under test, through its Python package tflite-micro.

Run it with the kit on the path: PYTHONPATH=conformance/kit/python python adapter.py
"""

import itertools
from collections.abc import Callable
from importlib.metadata import version

from tensorvet_adapter import Message, serve
from tensorvet_arrays import from_array, interface, quantization, to_array, type_name
from tflite_micro.python.tflite_micro.runtime import Interpreter

ARENA_BYTES = 1 << 24
TFLITE = {
    "format": "tflite",
    "generation": "T7",
    "types": ["f32", "i32", "i8", "bool"],
    "operators": [
        *("ADD", "AVERAGE_POOL_2D", "CONV_2D", "DEPTHWISE_CONV_2D", "DEQUANTIZE"),
        *("FULLY_CONNECTED", "IF", "MAX_POOL_2D", "MUL", "QUANTIZE", "RESHAPE", "SOFTMAX"),
        *("SUB", "UNPACK"),
    ],
    "ranks": [1, 2, 3, 4, 5],
    "lacks": [
        *("unranked", "unknown-size", "zero-size", "block-scales", "sparse", "external-data"),
        *("huge-tensor", "huge-graph", "huge-interface"),
    ],
    "shows": "interface",
    "hidden_fields": ["name", "variable"],
}


def load(request: Message) -> Interpreter:
    return Interpreter.from_bytes(request["file"], arena_size=ARENA_BYTES)


def all_details(details_at: Callable[[int], Message]) -> list[Message]:
    """The package does not say how many inputs or outputs there are."""
    found = []
    for position in itertools.count():
        try:
            found.append(details_at(position))
        except IndexError:
            break
    return found


def describe(details: Message) -> Message:
    scales = details["quantization_parameters"]
    return {
        "type": type_name(details["dtype"]),
        "shape": details["shape"].tolist(),
        "quantization": quantization(
            scales["scales"], scales["zero_points"], scales["quantized_dimension"]
        ),
    }


def read(request: Message) -> Message:
    interpreter = load(request)
    inputs = [describe(details) for details in all_details(interpreter.get_input_details)]
    outputs = [describe(details) for details in all_details(interpreter.get_output_details)]
    return interface(inputs, outputs)


def evaluate(request: Message) -> list[Message]:
    interpreter = load(request)
    for position, given in enumerate(request["inputs"]):
        interpreter.set_input(to_array(given), position)
    interpreter.invoke()
    count = len(all_details(interpreter.get_output_details))
    return [from_array(interpreter.get_output(position)) for position in range(count)]


if __name__ == "__main__":
    name = f"TFLite Micro {version('tflite-micro')}"
    serve(name, [TFLITE], forks=True, read=read, evaluate=evaluate)
