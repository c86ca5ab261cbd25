"""Prints a TOSA model like ResNet-18, as JSON. It has 11 million f32 weights, all 0."""

import json
import math
from typing import Any

tensors: list[dict[str, Any]] = []
operators: list[dict[str, Any]] = []


def tensor(shape: list[int], **members: Any) -> str:
    name = f"t{len(tensors)}"
    tensors.append({"name": name, "type": "FP32", "shape": shape, **members})
    return name


def shape_of(name: str) -> list[int]:
    return list(tensors[int(name[1:])]["shape"])


def apply(op: str, table: str, inputs: list[str], result: str, **attribute: Any) -> str:
    kind = {"op": op, "attribute_type": f"{table}Attribute", "attribute": attribute}
    operators.append(kind | {"inputs": inputs, "outputs": [result]})
    return result


def constant(*shape: int) -> str:
    return apply("CONST", "Const", [], tensor([*shape], data=[0] * (4 * math.prod(shape))))


def convolve(image: str, channels: int, kernel: int, stride: int) -> str:
    _, side, _, depth = shape_of(image)
    weights = constant(channels, kernel, kernel, depth)
    operands = [image, weights, constant(channels), constant(1), constant(1)]
    result = tensor([1, side // stride, side // stride, channels])
    pad = [(kernel - stride + 1) // 2, (kernel - stride) // 2] * 2
    window = {"pad": pad, "stride": [stride] * 2, "dilation": [1, 1]}
    return apply("CONV2D", "Conv2d", operands, result, acc_type="FP32", **window)


def relu(image: str) -> str:
    bounds = {"min_val": [0, 0, 0, 0], "max_val": [255, 255, 127, 127], "nan_mode": "PROPAGATE"}
    return apply("CLAMP", "Clamp", [image], tensor(shape_of(image)), **bounds)


def residual_block(image: str, channels: int) -> str:
    stride = channels // shape_of(image)[3]
    branch = convolve(relu(convolve(image, channels, 3, stride)), channels, 3, 1)
    shortcut = image if stride == 1 else convolve(image, channels, stride, stride)
    return relu(apply("ADD", "Add", [shortcut, branch], tensor(shape_of(branch))))


def main() -> None:
    first = tensor([1, 224, 224, 3])
    last = relu(convolve(first, 64, 7, 4))
    for channels in (64, 64, 128, 128, 256, 256, 512, 512):
        last = residual_block(last, channels)
    interface = {"name": "main", "inputs": [first], "outputs": [last]}
    block = interface | {"tensors": tensors, "operators": operators}
    version = {"_major": 1, "_minor": 0, "_patch": 0, "_draft": False}
    model = {"version": version, "regions": [{"name": "main", "blocks": [block]}]}
    print(json.dumps(model, separators=(",", ":")))


if __name__ == "__main__":
    main()
