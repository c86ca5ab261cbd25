"""The adapter for my_reader. Run it as: tensorvet conform -- python3 adapter.py"""

import my_reader
from tensorvet_adapter import Message, serve

CLAIM = {
    "format": "tflite",
    "generation": "T7",
    "types": ["f32", "i32"],
    "shows": "interface",
    "hidden_fields": ["name", "quantization", "variable"],
    "validates": False,
}


def read(request: Message) -> Message:
    inputs, outputs = my_reader.load(request["file"])
    tensors = [{"type": each.type, "shape": each.shape} for each in inputs + outputs]
    nodes = [{"kind": "input", "binding": i, "outputs": [i]} for i in range(len(inputs))]
    for i in range(len(outputs)):
        nodes.append({"kind": "output", "binding": i, "inputs": [len(inputs) + i]})
    return {"tensors": tensors, "nodes": nodes}


serve("my_reader 1.0", [CLAIM], read=read)
