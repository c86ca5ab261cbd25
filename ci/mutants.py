"""Draws mutants of lib/ with universalmutator, and sees which of them the tests kill.

The work is done in a copy of the checkout, build/mutants. Sanitizers would make each mutant take
minutes, so only one that passes without them meets them, in the shorter tests. A mutant that does
not compile, or compiles to the same code, is drawn again. ci/equivalent-mutants.txt lists the
others that cannot change any result.
"""

import contextlib
import io
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from universalmutator import mutator

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / "build/mutants"
BUILD = COPY / "build/quick"
SANITIZED_BUILD = COPY / "build/sanitize"
LIBRARIES = ("tensorvet_core", "tensorvet_operators")
FLOOR = 0.97
# Far above what a sound run takes. A mutant that loops for ever is killed.
SECONDS = 300
# The status of the commands' tests when none failed. libFuzzer gives the same one for a crash.
SOME_SKIPPED = 77

# Each is a test of ctest's, as a target and its arguments. The quickest come first.
UNIT_TESTS = [
    ["lib_test", "--gtest_fail_fast", "--gtest_filter=-Tiling.*"],
    ["tools_test", "--gtest_fail_fast"],
]
CORPUS_TESTS = [
    [f"fuzz_{name}", "-runs=0", f"corpus/{name}"]
    for name in ("structured", "armnn", "tosa", "tflite", "rewrite", "evaluator", "json")
]
TESTS = [
    *UNIT_TESTS,
    # The .damage files change with almost any edit, and do not say which answer is right.
    [
        "golden_test",
        "--gtest_fail_fast",
        "--gtest_filter=-Generated.DamagedCopiesAreJudgedAsBefore",
    ],
    ["properties_test", "--gtest_fail_fast", "--gtest_filter=-Division.*"],
    *CORPUS_TESTS,
    ["conformance_test", "--gtest_fail_fast"],
    ["tensorvet", "conform", "--fail-fast", "--timeout", "60"],
]
# The tests of the commands that show the most of lib/.
COMMAND_TESTS = ("verdicts", "models", "tflite", "eval", "strip", "outputs", "samples")
EVALUATOR_TESTS = [
    ["lib_test", "--gtest_fail_fast", "--gtest_filter=Tiling.*"],
    ["properties_test", "--gtest_fail_fast", "--gtest_filter=Division.*"],
]


@dataclass(frozen=True)
class Mutant:
    path: Path
    line: int
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.path}: {self.old.strip()} => {self.new.strip()}"


def is_code(line: str) -> bool:
    return re.search(r"\w", line) is not None and not re.match(
        r"\s*(//|#|using |(} +// )?namespace)", line
    )


def breaks_a_name(old: str, new: str) -> bool:
    """The tool takes a template's brackets for comparisons, and a name's digits for numbers."""
    at = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old))
    return (
        re.search(r"[A-Za-z_]\w*[<>*&]?$", old[:at]) is not None
        and re.match(r"[<>*&\d]", old[at:]) is not None
    )


def all_mutants() -> list[Mutant]:
    found: dict[Mutant, None] = {}
    for path in sorted([*ROOT.glob("lib/**/*.cc"), *ROOT.glob("lib/**/*.h")]):
        if path.name.endswith("_test.cc"):
            continue
        lines = path.read_text().splitlines(keepends=True)
        with contextlib.redirect_stdout(io.StringIO()):
            drawn = mutator.mutants_regexp(
                lines, ["universal.rules", "c_like.rules", "cpp.rules"], ignorePatterns=[]
            )
        for number, new, *_ in drawn:
            old = lines[number - 1]
            only_comments_differ = old.partition("//")[0].split() == new.partition("//")[0].split()
            if is_code(old) and not only_comments_differ and not breaks_a_name(old, new):
                # It stays on one line, so that an idle change gives the very same object code.
                one_line = re.sub(r"( *//.*)?\n *(?=\S)", " ", new)
                found[Mutant(path.relative_to(ROOT), number, old, one_line)] = None
    return list(found)


def succeeds(
    *command: str | Path, seconds: int | None = None, good: tuple[int, ...] = (0,)
) -> bool:
    environment = os.environ | {
        "CCACHE_BASEDIR": str(COPY),
        "RC_PARAMS": "seed=1 max_success=300 noshrink=1",
    }
    try:
        done = subprocess.run(
            command, cwd=COPY, env=environment, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return False
    return done.returncode in good


def commands_pass() -> bool:
    files = [f"tests/test_{name}.py" for name in COMMAND_TESTS]
    options = ["-x", f"--build={BUILD}", f"--samples={os.environ.get('TENSORVET_SAMPLES', '')}"]
    return succeeds(
        sys.executable, "-m", "pytest", *options, *files, seconds=SECONDS, good=(0, SOME_SKIPPED)
    )


def first_failure(build: Path, tests: list[list[str]]) -> str | None:
    for target, *arguments in tests:
        if not succeeds("ninja", "-C", build, target):
            return "compiler"
        if not succeeds(build / "bin" / target, *arguments, seconds=SECONDS):
            return target
    return None


def first_killer(more_tests: list[list[str]]) -> str | None:
    return (
        first_failure(BUILD, TESTS + more_tests)
        or (None if commands_pass() else "commands")
        or first_failure(SANITIZED_BUILD, UNIT_TESTS + CORPUS_TESTS)
    )


def object_code() -> list[bytes]:
    return [(BUILD / f"lib/lib{name}.a").read_bytes() for name in LIBRARIES]


def killer_of(mutant: Mutant, unchanged: list[bytes]) -> str | None:
    path = COPY / mutant.path
    lines = path.read_text().splitlines(keepends=True)
    try:
        path.write_text("".join([*lines[: mutant.line - 1], mutant.new, *lines[mutant.line :]]))
        if not succeeds("ninja", "-C", BUILD, *LIBRARIES) or object_code() == unchanged:
            return "compiler"
        return first_killer(EVALUATOR_TESTS if "eval" in mutant.path.parts else [])
    finally:
        path.write_text("".join(lines))


def prepare_copy() -> None:
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(ROOT, COPY, ignore=lambda at, _: ["build", ".git"] if at == str(ROOT) else [])
    if not all(succeeds("cmake", "--preset", build.name) for build in (BUILD, SANITIZED_BUILD)):
        sys.exit("cannot configure build/mutants")
    if failed := first_killer(EVALUATOR_TESTS):
        sys.exit(f"{failed} fails without a mutant")


def main(seed: int, count: int) -> None:
    # Unlike a shuffle, this keeps a seed's sample while other lines of lib/ come and go.
    mutants = sorted(all_mutants(), key=lambda each: sha256(f"{seed} {each}".encode()).digest())
    equivalent = (ROOT / "ci/equivalent-mutants.txt").read_text().splitlines()
    prepare_copy()
    unchanged = object_code()
    scores = {"killed": 0, "equivalent": 0, "SURVIVED": 0}
    for mutant in mutants:
        killer = killer_of(mutant, unchanged)
        if killer == "compiler":
            continue
        outcome = (
            "killed" if killer else "equivalent" if repr(str(mutant)) in equivalent else "SURVIVED"
        )
        scores[outcome] += 1
        print(f"{outcome} {killer or ''} at line {mutant.line}: {str(mutant)!r}", flush=True)
        if sum(scores.values()) == count:
            break
    score = scores["killed"] / (count - scores["equivalent"])
    print(f"seed {seed}, of {len(mutants)} mutants: {scores}, so {score:.1%} are killed")
    sys.exit(score < FLOOR)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
