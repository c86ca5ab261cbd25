"""OpenCV's importer of TFLite models under test, through cv2.dnn.

Run it with the kit on the path: PYTHONPATH=conformance/kit/python python adapter.py
"""

import cv2
import numpy as np
import tflite
from tensorvet_adapter import Message, serve
from tensorvet_arrays import from_array, to_array

TFLITE = {
    "format": "tflite",
    "generation": "T7",
    "types": ["f32", "f16", "i32", "i16", "i8", "u8"],
    "ranks": [1, 2, 3, 4, 5, 6],
    "lacks": [
        *("unranked", "block-scales", "external-data", "several-blocks", "variable"),
        *("input-as-output", "constant-output", "huge-graph", "huge-interface"),
    ],
    "shows": "nothing",
}


def load(request: Message) -> cv2.dnn.Net:
    try:
        return cv2.dnn.readNetFromTFLite(np.frombuffer(request["file"], np.uint8))
    except cv2.error as error:
        raise plain(error) from None


def plain(error: cv2.error) -> ValueError:
    """A message's start tells causes apart, and OpenCV's starts with the path of its source."""
    reason = str(error).strip().splitlines()[-1].rpartition("error: ")[2].strip("> ")
    return ValueError(f"{reason.partition(') ')[2] or reason}\n{error}")


def read(request: Message) -> None:
    load(request)


def evaluate(request: Message) -> list[Message]:
    net = load(request)
    try:
        for name, given in zip(input_names(request["file"]), request["inputs"], strict=True):
            net.setInput(to_array(given), name)
        outputs = net.forward(net.getUnconnectedOutLayersNames())
    except cv2.error as error:
        raise plain(error) from None
    return [from_array(array) for array in outputs]


def input_names(file: bytes) -> list[str]:
    """OpenCV binds inputs by name and does not list them, so its users know them from the file."""
    model = tflite.Model.GetRootAs(file)
    subgraph = model.Subgraphs(0)
    tensors = (subgraph.Tensors(subgraph.Inputs(i)) for i in range(subgraph.InputsLength()))
    return [(tensor.Name() or b"").decode() for tensor in tensors]


if __name__ == "__main__":
    serve(f"OpenCV {cv2.__version__}", [TFLITE], forks=True, read=read, evaluate=evaluate)
