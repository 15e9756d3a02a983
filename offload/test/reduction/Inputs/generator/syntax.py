"""A generated kernel as a tree. Expressions and simple statements are in it as text."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto


class Family(Enum):
    SIGNED = auto()
    UNSIGNED = auto()
    REAL = auto()
    COMPLEX = auto()
    LOGICAL = auto()


@dataclass(frozen=True)
class Type:
    family: Family
    size: int


INT = Type(Family.SIGNED, 4)
LONG = Type(Family.SIGNED, 8)


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    # The number of elements, or None for a scalar.
    length: int | None = None
    # The index of the first element.
    first: int = 0
    # For an array on the heap, an expression for its length that is no constant.
    dynamic_length: str | None = None


@dataclass
class Loop:
    """The index goes from `first` towards `last`, which it may reach."""

    index: Variable
    first: str
    last: str
    step: int
    body: list[Statement]


@dataclass
class If:
    condition: str
    body: list[Statement]


@dataclass
class Construct:
    """A directive and what it applies to. The leaves have C's names: "for", and not "do"."""

    leaves: list[str]
    clauses: list[str]
    body: list[Statement]

    @property
    def has_loop(self) -> bool:
        return self.leaves[-1] in ("distribute", "for", "simd", "loop")


Statement = str | Loop | If | Construct


@dataclass
class Helper:
    """A device procedure that changes `target`, which it takes by reference."""

    name: str
    target: Variable
    values: list[Variable]
    body: list[Statement]
    may_inline: bool


@dataclass
class Kernel:
    """A procedure that runs a nest serially and then on the device, and compares the results."""

    number: int
    variables: list[Variable] = field(default_factory=list)
    # Integers that the compiler cannot know, by name.
    unknowns: dict[str, int] = field(default_factory=dict)
    helpers: list[Helper] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)


def without_directives(statements: list[Statement]) -> list[Statement]:
    result: list[Statement] = []
    for statement in statements:
        match statement:
            case Construct(body=body):
                result += without_directives(body)
            case Loop(index, first, last, step, body):
                result.append(Loop(index, first, last, step, without_directives(body)))
            case If(condition, body):
                result.append(If(condition, without_directives(body)))
            case _:
                result.append(statement)
    return result
