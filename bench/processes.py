"""Measures a whole process."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

Word = str | Path


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    peak_mib: float  # Of the process, or of its largest child. Mapped files count.

    def __str__(self) -> str:
        return f"{self.seconds * 1000:10.1f} ms {self.peak_mib:6.0f} MiB"


def run_once(*command: Word, statuses: tuple[int, ...] = (0,)) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, ending, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode not in statuses:
        sys.exit(f"status {process.returncode} from {command}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def measure(*command: Word, statuses: tuple[int, ...] = (0,)) -> Cost:
    """The quickest of three runs, or of as many as fit in half a second. A long one runs once."""
    costs: list[Cost] = []
    while (spent := sum(each.seconds for each in costs)) < 0.5 or (len(costs) < 3 and spent < 3):
        costs.append(run_once(*command, statuses=statuses))
    return min(costs)
