"""Google's LiteRT under test, through its Python package ai-edge-litert.

Run it with the kit on the path: PYTHONPATH=conformance/kit/python python adapter.py [WAY]
WAY is reference (the reference kernels), xnnpack (the default ones) or compiled (CompiledModel).
"""

import math
import sys
from importlib.metadata import version

import numpy as np
from ai_edge_litert.compiled_model import CompiledModel
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from ai_edge_litert.schema_py_generated import Model, TensorType
from tensorvet_adapter import Message, UnsupportedError, serve
from tensorvet_arrays import NUMPY_TYPES, from_array, interface, quantization, to_array, type_name

RESOLVERS = {"reference": OpResolverType.BUILTIN_REF, "xnnpack": OpResolverType.AUTO}
TFLITE = {
    "format": "tflite",
    "generation": "T7",
    "types": [*NUMPY_TYPES, "i4"],
    "operators": ["*"],
    "shows": "interface",
    "hidden_fields": ["variable"],
}


def load(request: Message) -> Interpreter:
    resolver = RESOLVERS[WAY]
    return Interpreter(model_content=request["file"], experimental_op_resolver_type=resolver)


def describe(details: Message) -> Message:
    scales = details["quantization_parameters"]
    return {
        "name": details["name"],
        "type": type_name(details["dtype"]),
        "shape": details["shape_signature"].tolist(),
        "quantization": quantization(
            scales["scales"], scales["zero_points"], scales["quantized_dimension"]
        ),
    }


def read(request: Message) -> Message:
    interpreter = load(request)
    inputs, outputs = interpreter.get_input_details(), interpreter.get_output_details()
    subgraph = Model.GetRootAs(request["file"]).Subgraphs(0)
    for details in inputs + outputs:
        if subgraph.Tensors(details["index"]).Type() == TensorType.INT4:
            raise UnsupportedError("NumPy has no such type, so the package calls it int8")
    return interface([*map(describe, inputs)], [*map(describe, outputs)])


def prepare(request: Message) -> None:
    load(request).allocate_tensors()


def evaluate(request: Message) -> list[Message]:
    interpreter = load(request)
    interpreter.allocate_tensors()
    for details, given in zip(interpreter.get_input_details(), request["inputs"], strict=True):
        interpreter.set_tensor(details["index"], to_array(given))
    interpreter.invoke()
    outputs = interpreter.get_output_details()
    return [from_array(interpreter.get_tensor(details["index"])) for details in outputs]


def evaluate_compiled(request: Message) -> list[Message]:
    model = CompiledModel.from_buffer(request["file"])
    inputs = model.create_input_buffers(0)
    outputs = model.create_output_buffers(0)
    for buffer, given in zip(inputs, request["inputs"], strict=True):
        buffer.write(to_array(given))
    model.run_by_index(0, inputs, outputs)
    arrays = []
    for buffer in outputs:
        details = buffer.get_tensor_details()
        values = buffer.read(math.prod(details["shape"]), np.dtype(details["dtype"]).type)
        arrays.append(from_array(values.reshape(details["shape"])))
    return arrays


if __name__ == "__main__":
    WAY = sys.argv[1] if len(sys.argv) > 1 else "xnnpack"
    name = f"LiteRT {version('ai-edge-litert')} {WAY}"
    if WAY == "compiled":
        # Its buffers take no 16-bit integers.
        claim = TFLITE | {"types": ["f32", "f16", "i32", "i8", "u8", "i4"]}
        serve(name, [claim], forks=True, tags=[WAY], evaluate=evaluate_compiled)
    elif WAY in RESOLVERS:
        tags = [WAY, "interpreter"]
        serve(name, [TFLITE], forks=True, tags=tags, read=read, prepare=prepare, evaluate=evaluate)
    else:
        sys.exit(f"There is no way {WAY!r}; name reference, xnnpack or compiled.")
