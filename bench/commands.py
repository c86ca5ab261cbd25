"""Times each command as a whole process: beside its peer, or at two sizes of input.

usage: commands.py BIN-FOLDER [MODEL.armnn...]
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from processes import Cost, Word, measure

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(sys.argv[1]).resolve()
TENSORVET = BIN / "tensorvet"


def show(name: str, ours: Cost, note: str = "") -> None:
    print(f"{name:44}{ours}  {note}".rstrip(), flush=True)


def show_beside(name: str, ours: Cost, peer: str, theirs: Cost) -> None:
    show(name, ours, f"{peer} takes {theirs.seconds / ours.seconds:.1f}x")


def show_growth(name: str, size: int, command: Callable[[int], list[Word]]) -> None:
    usual, large = (measure(*command(each), statuses=(0, 1)) for each in (size, 10 * size))
    show(f"{name} of {size}", usual, f"ten times that: {large}")


def time_beside_armnn(model: Path) -> None:
    if subprocess.run([BIN / "armnn_load", model], capture_output=True).returncode == 0:
        ours = measure(TENSORVET, "check", model, statuses=(0, 1))
        show_beside(f"check {model.name}", ours, "Arm NN", measure(BIN / "armnn_load", model))


def time_beside_tosas_validator() -> None:
    # The program itself, since its launcher in Python takes longer to start than it to run.
    program = next(Path(sys.prefix).glob("lib/*/*/tosa_tools/bin/tosa_reference_model"))
    # It wants the description of a test, even where it runs none.
    lists = ("ifm_name", "ifm_file", "ofm_name", "ofm_file")
    Path("test.json").write_text(json.dumps({"tosa_file": "", **dict.fromkeys(lists, ())}))
    validator: list[Word] = [program, "--test_desc=./test.json", "--validate_only=1", "--tosa_file"]
    small = Path(shutil.copy(ROOT / "tests/inputs/real/cnn_int8.tosa", "."))
    with open("resnet.json", "w") as text:
        subprocess.run([sys.executable, ROOT / "bench/resnet.py"], stdout=text, check=True)
    subprocess.run([TENSORVET, "convert", "resnet.json", "-o", "resnet.tosa"], check=True)
    for model in (small, Path("resnet.tosa")):
        ours = measure(TENSORVET, "check", model)
        show_beside(f"check {model.name}", ours, "the validator", measure(*validator, model))

    os.mkdir("folder")
    for number in range(1000):
        shutil.copy(small, f"folder/{number}.tosa")
    one_by_one = measure(
        "sh", "-ec", 'for file in folder/*; do "$@" "$file"; done', "-", *validator
    )
    ours = measure(TENSORVET, "check", "folder")
    show_beside("check 1,000 files", ours, "the validator", one_by_one)


def time_file_commands() -> None:
    usual = 10_000
    for layers in (usual, 10 * usual):
        subprocess.run(
            [BIN / "tensorvet_bench", "--chain", str(layers), f"{layers}.armnn"], check=True
        )
        subprocess.run(
            [TENSORVET, "convert", f"{layers}.armnn", "-o", f"{layers}.json"], check=True
        )
    time_beside_armnn(Path(f"{10 * usual}.armnn"))

    def grow(name: str, *words: Word) -> None:
        show_growth(name, usual, lambda size: [str(word).replace("@", str(size)) for word in words])

    for name in ("check", "inspect"):
        grow(name, TENSORVET, name, "@.armnn")
    grow("diff", TENSORVET, "diff", "@.armnn", "@.armnn")
    for name in ("repair", "strip"):
        grow(name, TENSORVET, name, "@.armnn", "-o", "/dev/null")
    convert: list[Word] = [TENSORVET, "convert", "-o", "/dev/null"]
    grow("convert to 19.08", *convert, "@.armnn", "--to", "19.08")
    grow("convert to JSON", *convert, "@.armnn", "--json")
    grow("convert from JSON", *convert, "@.json")

    os.environ |= {"TENSORVET_PROGRAM": str(TENSORVET), "PYTHONPATH": str(ROOT / "python")}
    for call in ("check('@.armnn')", "inspect('@.armnn')", "diff('@.armnn', '@.armnn')"):
        script = f"import tensorvet; tensorvet.{call}"
        grow(f"Python's {call.partition('(')[0]}", sys.executable, "-B", "-c", script)


def time_large_constant() -> None:
    def cap_heap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (4 << 20, 4 << 20))

    subprocess.run([BIN / "tensorvet_bench", "--constant", "1024", "1GiB.armnn"], check=True)
    show("check 1GiB.armnn", measure(TENSORVET, "check", "1GiB.armnn"))
    subprocess.run(
        [TENSORVET, "check", "1GiB.armnn"], preexec_fn=cap_heap, check=True, capture_output=True
    )
    print("  and it passes with the heap capped at 4 MiB")
    Path("1GiB.armnn").unlink()


def time_eval() -> None:
    text = (ROOT / "golden/sources/armnn/quantized-division.json").read_text()
    text = text.replace("dimensions: [2, 2]", "dimensionality: 0")
    Path("division.json").write_text(text.replace("QuantisedAsymm8", "Float32"))
    # NumPy stays out of this process, whose own memory a child's peak would start from.
    numpy: list[Word] = [sys.executable, "-c"]
    divide = "import numpy as np; np.save('out/out.npy', np.load('a.npy') / np.load('a.npy'))"
    for count in (1000, 1 << 24):
        make = f"import numpy as np; np.save('a.npy', np.arange(1, {count} + 1, dtype='f4'))"
        subprocess.run([*numpy, make], check=True)
        ours = measure(TENSORVET, "eval", "division.json", "-ia=a.npy", "-ib=a.npy", "-o", "out")
        show_beside(f"eval {count} f32", ours, "NumPy", measure(*numpy, divide))


def time_suite() -> None:
    """At two numbers of generated cases. scripts/scoreboard installs the libraries."""

    def grow(name: str, *words: Word) -> None:
        selection = ["--filter", "generated", "--count"]
        show_growth(name, 200, lambda size: [*words[:2], *selection, str(size), *words[2:]])

    grow("conform", TENSORVET, "conform")
    export = f'rm -rf cases; "{TENSORVET}" export --filter generated --count "$0" cases'
    show_growth("export", 200, lambda size: ["sh", "-ec", export, str(size)])
    adapter = BIN / "tensorvet-adapter-armnn"
    release = subprocess.run([adapter, "--release"], capture_output=True, text=True).stdout.strip()
    known = ROOT / f"conformance/known-failures/armnn-{release}.txt"
    grow("conform Arm NN", TENSORVET, "conform", "--known-failures", known, "--", adapter)

    path = os.environ["PATH"]
    libraries = json.loads((ROOT / "conformance/adapters/libraries.json").read_text())
    for name, entry in libraries.items():
        peer = ROOT / "build/peers" / Path(entry["adapter"]).parent
        environment = Path(sys.prefix) if name == "tosa-tools" else peer
        if not environment.exists():
            print(f"skipped {name}, which is not installed")
            continue
        os.environ["PATH"] = f"{environment / 'bin'}:{path}"
        grow(f"conform {name}", TENSORVET, "conform", "--library", name)


def main() -> None:
    models = [Path(name).resolve() for name in sys.argv[2:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for model in models:
            time_beside_armnn(model)
        time_beside_tosas_validator()
        time_file_commands()
        time_large_constant()
        time_eval()
        time_suite()


if __name__ == "__main__":
    main()
