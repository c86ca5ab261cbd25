"""For an adapter whose library speaks NumPy: between arrays and the protocol's messages.

This needs NumPy, which tensorvet_adapter does not.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from tensorvet_adapter import Message, UnsupportedError

# NumPy's name for each type that it has. Those with scales are named by their storage.
_NUMPY_NAMES = {
    "bool": "bool",
    "complex64": "complex64",
    "complex128": "complex128",
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
}
_TYPE_NAMES = {numpy_name: name for name, numpy_name in _NUMPY_NAMES.items()}

NUMPY_TYPES = list(_NUMPY_NAMES)


def type_name(dtype: DTypeLike) -> str:
    """The protocol's name for a NumPy type."""
    name = np.dtype(dtype).name
    if name not in _TYPE_NAMES:
        raise UnsupportedError(f"the adapter has no name for {name}")
    return _TYPE_NAMES[name]


def to_array(message: Message) -> NDArray[Any]:
    """One of the inputs of an `evaluate` request, as an array of its own."""
    values = np.frombuffer(message["data"], _NUMPY_NAMES[message["type"]])
    return values.reshape(message["shape"]).copy()


def from_array(array: NDArray[Any]) -> Message:
    """One of the outputs of an `evaluate` reply."""
    return {"type": type_name(array.dtype), "shape": list(array.shape), "data": array.tobytes()}


def quantization(scales: Iterable[float], zero_points: Iterable[int], axis: int) -> Message | None:
    """A tensor's `quantization`, from TFLite's fields. One scale has no axis."""
    listed = [float(scale) for scale in scales]
    if not listed:
        return None
    offsets = [int(zero_point) for zero_point in zero_points]
    # The protocol cannot carry the negative axis that a faulty file may have.
    has_axis = len(listed) > 1 and axis >= 0
    return {"scales": listed, "offsets": offsets, "axis": int(axis) if has_axis else None}


def interface(inputs: Sequence[Message], outputs: Sequence[Message]) -> Message:
    """The reply to `read` for a claim that shows only the interface, from its tensors."""
    nodes: list[Message] = [
        {"kind": "input", "binding": position, "outputs": [position]}
        for position in range(len(inputs))
    ]
    nodes += [
        {"kind": "output", "binding": position, "inputs": [len(inputs) + position]}
        for position in range(len(outputs))
    ]
    return {"tensors": [*inputs, *outputs], "nodes": nodes}
