"""The main members of the program's JSON, for type checkers. The JSON may have more."""

from typing import Any, Literal, NotRequired, TypedDict


class Violation(TypedDict):
    rule: str
    level: Literal["required", "recommended"]
    place: str
    detail: str
    remedy: str


class Verdict(TypedDict):
    path: str
    verdict: Literal["valid", "invalid", "malformed", "unsupported"]
    violations: list[Violation]
    error: NotRequired[str]


class Verdicts(TypedDict):
    files: list[Verdict]
    passed_over: list[str]


class Tensor(TypedDict):
    name: str
    type: str | None
    shape: list[int | None] | None  # None stands for an unknown size, or for an unknown rank.
    quantization: NotRequired[dict[str, Any]]


class Inspection(TypedDict):
    """An ambiguous file has `readings`, in place of `tensors` and `nodes`."""

    format: str
    tensors: NotRequired[list[Tensor]]
    nodes: NotRequired[list[dict[str, Any]]]
    readings: NotRequired[list["Inspection"]]


class Difference(TypedDict):
    place: str
    field: str
    first: str
    second: str


class Comparison(TypedDict):
    differences: list[Difference]
    renamings: list[Difference]
    not_compared: list[str]


class Finding(TypedDict):
    kind: str
    cause: str
    rule: str
    known: bool
    note: bool
    example: str
    detail: str
    replay: str


class Report(TypedDict):
    total: dict[str, int]
    findings: list[Finding]
    cases: list[dict[str, Any]]
