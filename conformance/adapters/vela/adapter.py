"""Arm's Vela compiler under test. It accepts a file if it can compile it for an Ethos-U85.

Run it with the kit on the path: PYTHONPATH=conformance/kit/python python adapter.py [WAY]
WAY is one of: tosa (the default), tflite, and legacy, which is TFLite on Vela's older core and an
Ethos-U55. From TFLite it compiles to TFLite, which is judged as a rewrite.
"""

import contextlib
import io
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from ethosu.vela import vela
from tensorvet_adapter import Message, serve

U85 = ["--accelerator-config", "ethos-u85-256"]
LEGACY = ["--accelerator-config", "ethos-u55-128", "--debug-force-legacy-core"]

# The integer profile of TOSA 1.0, with the extension for 16 bits.
TOSA: Message = {
    "format": "tosa",
    "generations": ["1.0"],
    "types": ["bool", "i8", "i16", "i32", "i48", "shape"],
    "operators": ["*"],
    "ranks": [1, 2, 3, 4, 5, 6],
    "lacks": ["unranked", "unknown-size", "huge-graph", "huge-interface"],
    "shows": "nothing",
}
# It leaves to the CPU whatever the NPU lacks, so it has no reason to refuse an operator or a type.
TFLITE: Message = {
    "format": "tflite",
    "generation": "T7",
    "operators": ["*"],
    "lacks": ["external-data", "huge-tensor", "huge-graph", "huge-interface"],
    "shows": "nothing",
    "optimizes": True,
}
WAYS = {"tosa": (TOSA, U85), "tflite": (TFLITE, U85), "legacy": (TFLITE, LEGACY)}


def read(request: Message) -> None:
    model = Path(SCRATCH, f"model.{request['format']}")
    model.write_bytes(request["file"])
    try:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            status = vela.main([*OPTIONS, "--output-dir", SCRATCH, str(model)])
    except SystemExit as ending:
        # Its older core ends so after a clean error.
        status = ending.code
    except RuntimeError as error:
        # A message's first line tells causes apart. Vela's is always the same, and its last line
        # says which demand is not met.
        text = str(error).strip()
        raise ValueError(f"{text.splitlines()[-1].strip(' -')}\n{text}") from None
    if status != 0:
        raise ValueError(printed.getvalue().strip().splitlines()[-1])


def roundtrip(request: Message) -> bytes:
    compiled = Path(SCRATCH, "model_vela.tflite")
    compiled.unlink(missing_ok=True)
    read(request)
    return compiled.read_bytes()


if __name__ == "__main__":
    way = sys.argv[1] if len(sys.argv) > 1 else "tosa"
    if way not in WAYS:
        sys.exit(f"There is no way {way!r}; name {', '.join(WAYS)}.")
    claim, OPTIONS = WAYS[way]
    name = f"Vela {version('ethos-u-vela')}" + ("" if claim is TOSA else f" {way}")
    command = f"vela {' '.join(OPTIONS)} {{}}"
    with tempfile.TemporaryDirectory() as SCRATCH:
        if claim is TOSA:
            serve(name, [claim], forks=True, command=command, read=read)
        else:
            serve(name, [claim], forks=True, command=command, read=read, roundtrip=roundtrip)
