"""tensorvet's commands as functions. Each runs the program, and gives back its JSON.

A result is true if the program found nothing, so `assert tensorvet.check(path)` is a gate.
"""

import functools
import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import files
from typing import Generic, TypeVar

from tensorvet.reports import Comparison, Inspection, Report, Verdicts

__all__ = ["Result", "TensorvetError", "check", "conform", "diff", "inspect"]

PathLike = str | os.PathLike[str]
Data = TypeVar("Data")


class TensorvetError(Exception):
    """The program gave no result. The message is its own."""


@dataclass(frozen=True)
class Result(Generic[Data]):
    status: int  # 0 if all is well, 1 for a finding, and 2 if not all of the job could be done.
    data: Data
    messages: str = field(repr=False)  # What else the program printed.

    def __bool__(self) -> bool:
        return self.status == 0


def check(
    *paths: PathLike, profile: str | None = None, generation: str | None = None
) -> Result[Verdicts]:
    """The verdict on each model file, and on each model in a folder."""
    return _run("check", "--json", *_options(profile=profile, generation=generation), "--", *paths)


def inspect(path: PathLike, *, generation: str | None = None) -> Result[Inspection]:
    """What a model states, valid or not."""
    return _run("inspect", "--json", *_options(generation=generation), "--", path)


def diff(
    first: PathLike, second: PathLike, *, interface: bool = False, generation: str | None = None
) -> Result[Comparison]:
    """How two models differ. With `interface`, only in their inputs and outputs."""
    flags = ["--interface"] if interface else []
    return _run("diff", "--json", *flags, *_options(generation=generation), "--", first, second)


def conform(
    adapter: Sequence[PathLike] = (),
    *,
    library: str | None = None,
    accepts: str | None = None,
    known_failures: PathLike | None = None,
    options: Sequence[PathLike] = (),
) -> Result[Report]:
    """Runs the suite. `options` are any others of `tensorvet conform`, such as ["--jobs", "4"]."""
    named = _options(library=library, accepts=accepts, known_failures=known_failures)
    command = ["--", *adapter] if adapter else []
    return _run("conform", "--json", "-", *named, *options, *command)


def _options(**values: PathLike | None) -> list[str]:
    given = {name: value for name, value in values.items() if value is not None}
    return [f"--{name.replace('_', '-')}={os.fspath(value)}" for name, value in given.items()]


@functools.cache
def _program() -> str:
    """The one that was installed with this package, unless TENSORVET_PROGRAM names another."""
    if other := os.environ.get("TENSORVET_PROGRAM"):
        return other
    installed = files("tensorvet") or []
    return next(str(each.locate()) for each in installed if each.match("bin/tensorvet"))


def _run(*arguments: PathLike) -> Result[Data]:
    done = subprocess.run([_program(), *arguments], capture_output=True, errors="replace")
    if not done.stdout:
        raise TensorvetError(done.stderr.strip() or f"exit status {done.returncode}")
    return Result(done.returncode, json.loads(done.stdout), done.stderr)
