"""Times each command as a whole process, beside its peer where it has one.

usage: commands.py BIN-FOLDER [MODEL.armnn...]
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(sys.argv[1]).resolve()
TENSORVET = BIN / "tensorvet"
ARMNN = BIN / "tensorvet-adapter-armnn"
Word = str | Path


def seconds(*command: Word, statuses: tuple[int, ...] = (0,)) -> float:
    """The least of at least three runs, and of as many more as fit in half a second."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.5:
        start = time.perf_counter()
        status = subprocess.run(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ).returncode
        times.append(time.perf_counter() - start)
        if status not in statuses:
            sys.exit(f"status {status} from {command}")
    return min(times)


def show(name: str, ours: float, note: str = "") -> None:
    print(f"{name:52}{ours * 1000:10.1f} ms  {note}".rstrip(), flush=True)


def time_check(model: Path) -> float:
    ours = seconds(TENSORVET, "check", model, statuses=(0, 1))
    loads = subprocess.run([BIN / "armnn_load", model], capture_output=True).returncode == 0
    note = f"Arm NN takes {seconds(BIN / 'armnn_load', model) / ours:.1f}x" if loads else ""
    show(f"check {model.name}", ours, note)
    return ours


def time_file_commands(model: Path) -> None:
    for name, *arguments in [
        ("inspect", model),
        ("diff", model, model),
        ("repair", model, "-o", "/dev/null"),
    ]:
        show(f"{name} {model.name}", seconds(TENSORVET, name, *arguments, statuses=(0, 1)))


def time_chains() -> None:
    checks: dict[int, float] = {}
    for layers in (10, 1000, 100_000, 1_000_000):
        model = Path(f"chain-{layers}.armnn")
        subprocess.run([BIN / "tensorvet_bench", "--chain", str(layers), model], check=True)
        if layers == 1_000_000:
            ours = seconds(TENSORVET, "check", model)
            show(f"check {model}", ours, f"{ours / checks[100_000]:.1f}x that of 100,000 layers")
            break
        checks[layers] = time_check(model)
        time_file_commands(model)
        subprocess.run([TENSORVET, "convert", model, "-o", "chain.json"], check=True)
        for name, source, options in [
            ("to 19.08", model, ["--to", "19.08"]),
            ("to JSON", model, ["--json"]),
            ("from JSON", Path("chain.json"), []),
        ]:
            ours = seconds(TENSORVET, "convert", source, "-o", "/dev/null", *options)
            show(f"convert {model} {name}", ours)


def time_large_constant() -> None:
    def cap_heap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (4 << 20, 4 << 20))

    subprocess.run([BIN / "tensorvet_bench", "--constant", "1024", "1GiB.armnn"], check=True)
    time_check(Path("1GiB.armnn"))
    subprocess.run(
        [TENSORVET, "check", "1GiB.armnn"], preexec_fn=cap_heap, check=True, capture_output=True
    )
    print("  and it passes with the heap capped at 4 MiB")
    Path("1GiB.armnn").unlink()


def time_eval() -> None:
    text = (ROOT / "golden/sources/armnn/quantized-division.json").read_text()
    text = text.replace("dimensions: [2, 2]", "dimensionality: 0")
    Path("division.json").write_text(text.replace("QuantisedAsymm8", "Float32"))
    script = "import numpy as np; np.save('out/out.npy', np.load('a.npy') / np.load('a.npy'))"
    for count in (1000, 1 << 24):
        np.save("a.npy", np.arange(1, count + 1, dtype=np.float32))
        inputs = ["-i", "a=a.npy", "-i", "b=a.npy"]
        ours = seconds(TENSORVET, "eval", "division.json", *inputs, "-o", "out")
        show(
            f"eval {count} f32",
            ours,
            f"NumPy takes {seconds(sys.executable, '-c', script) / ours:.1f}x",
        )


def conform(*arguments: Word) -> tuple[float, list[dict[str, str]]]:
    ours = seconds(TENSORVET, "conform", "--json", "report.json", *arguments, statuses=(0, 1))
    cases = json.loads(Path("report.json").read_text())["cases"]
    return ours, [case for case in cases if case["outcome"] != "skipped"]


def time_runner() -> None:
    release = subprocess.run([ARMNN, "--release"], capture_output=True, text=True).stdout.strip()
    known = ROOT / "conformance/known-failures"
    armnn: list[Word] = ["--known-failures", known / f"armnn-{release}.txt", "--", ARMNN]
    runs: dict[str, list[Word]] = {"core": [], f"Arm NN {release}": armnn}
    if find_spec("tosa_tools"):
        os.environ["PYTHONPATH"] = str(ROOT / "conformance/kit/python")
        adapter = ROOT / "conformance/adapters/tosa_tools/adapter.py"
        runs["tosa-tools"] = [
            "--known-failures",
            known / "tosa-tools.txt",
            "--",
            sys.executable,
            adapter,
        ]
    for name, arguments in runs.items():
        ours, cases = conform(*arguments)
        show(f"conform {name}, {len(cases)} cases", ours)
    for name, selection in [("all", []), ("enumerated reads", ["--filter", "read"])]:
        ours, cases = conform(*selection, *armnn)
        crashes = sum(case.get("kind") == "crash" for case in cases)
        isolated, _ = conform("--isolate", *selection, *armnn)
        note = f"{len(cases)} cases, {crashes} crash; --isolate takes {isolated / ours:.1f}x"
        show(f"conform Arm NN, {name}", ours, note)


def main() -> None:
    models = [Path(name).resolve() for name in sys.argv[2:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        time_chains()
        for model in models:
            time_check(model)
            time_file_commands(model)
        time_large_constant()
        time_eval()
        for part in ("golden", "schema"):
            shutil.copytree(ROOT / part, part)
        show("regenerate the goldens", seconds(BIN / "regenerate_golden", "."))
        time_runner()


if __name__ == "__main__":
    main()
