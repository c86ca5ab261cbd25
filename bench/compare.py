"""Runs the benchmarks, times NumPy on the same divisions, and prints each ratio to our time.

usage: compare.py BENCH-PROGRAM [--benchmark_filter=REGEX] [MODEL...]
"""

import json
import subprocess
import sys
import timeit
from collections import defaultdict

import numpy as np

SIDES = ("armnn", "numpy", "verifier", "tosa", "tflite", "litert", "all-rules")
NUMPY_TYPES = {"f32": np.float32, "f16": np.float16}


def time_numpy(name: str, context: dict[str, str]) -> float:
    """Nanoseconds for one division into an array that already exists."""
    type_name, _, rest = name.removeprefix("divide/").partition("-")
    layout, _, count_text = rest.rpartition("-")
    count = int(count_text)
    wide = 40 if count == 1000 else 256
    shapes = {
        "plain": ((count,), (count,)),
        "by-one": ((count,), (1,)),
        "by-row": ((count // wide, wide), (1, wide)),
        "by-column": ((count // 4, 4), (count // 4, 1)),
        "outer": ((count // wide, 1), (1, wide)),
    }[layout]
    random = np.random.default_rng(1)
    a, b = ((random.integers(1, 128, shape) / 7).astype(NUMPY_TYPES[type_name]) for shape in shapes)
    out = a / b
    timer = timeit.Timer(lambda: np.divide(a, b, out=out))
    number = max(1, int(float(context["least_seconds"]) / timer.timeit(1)))
    return min(timer.repeat(int(context["repetitions"]), number)) / number * 1e9


def main() -> None:
    command = [*sys.argv[1:], "--benchmark_format=json"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    times: dict[str, dict[str, float]] = defaultdict(dict)
    for run in report["benchmarks"]:
        name, _, side = run["run_name"].partition("/min_time")[0].rpartition("/")
        if run.get("error_occurred"):
            if run["repetition_index"] == 0:
                print(f"skipped {name} for {side}: {run['error_message'][:100]}")
        elif run["run_type"] == "iteration":
            times[name][side] = min(run["real_time"], times[name].get(side, float("inf")))
    print(f"{report['context']['peer']}, NumPy {np.__version__}; each column is its time over ours")
    print(f"{'':44}{'our time, us':>14}" + "".join(f"{side:>10}" for side in SIDES))
    for name, sides in times.items():
        if name.startswith(tuple(f"divide/{each}-" for each in NUMPY_TYPES)):
            sides["numpy"] = time_numpy(name, report["context"])
        if "tensorvet" not in sides:
            continue
        ours = sides["tensorvet"]
        ratios = (f"{sides[side] / ours:10.2f}" if side in sides else " " * 10 for side in SIDES)
        print(f"{name:44}{ours / 1000:14.2f}{''.join(ratios)}".rstrip())


if __name__ == "__main__":
    main()
