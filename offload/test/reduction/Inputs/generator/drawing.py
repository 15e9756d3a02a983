"""The state that the steps which draw one kernel share."""

from collections.abc import Callable
from random import Random

from language import Language
from syntax import INT, Kernel, Loop, Statement, Type, Variable


class Drawing:
    def __init__(self, language: Language, seed: int, number: int) -> None:
        self.language = language
        # A kernel does not depend on those before it, so that it can be written alone.
        self.random = Random(f"{seed}/{number}")
        self.kernel = Kernel(number)
        # What the host does before each of the two runs.
        self.setup: list[Statement] = []
        # The variables that must be the same after both.
        self.results: list[Variable] = []
        # The map clauses of the target construct.
        self.maps: list[str] = []
        self._names = 0
        self._host_index = Variable("e", INT)
        if not language.loops_declare_index:
            self.declare(self._host_index)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def declare(self, variable: Variable) -> Variable:
        self.kernel.variables.append(variable)
        return variable

    def unknown(self, value: int) -> str:
        """A variable that holds `value`, which the compiler cannot see."""
        name = self.name("n")
        self.kernel.unknowns[name] = value
        return name

    def number(self, value: int) -> str:
        """`value` as a constant or as an unknown."""
        return self.unknown(value) if self.chance(0.5) else str(value)

    def map(self, kind: str, variable: Variable) -> None:
        self.maps.append(f"map({kind}: {self.language.list_item(variable)})")

    def for_each(
        self, variable: Variable, make: Callable[[str], str], index: Variable | None = None
    ) -> Statement:
        """The statement that `make` gives for each position in `variable`."""
        if variable.length is None:
            return make("0")
        index = index or self._host_index
        return Loop(index, "0", str(variable.length - 1), 1, [make(index.name)])

    def fill(self, variable: Variable, value: int, index: Variable | None = None) -> Statement:
        language = self.language
        converted = language.convert(str(value), variable.type)
        return self.for_each(
            variable, lambda at: language.assign(language.element(variable, at), converted), index
        )

    def output(self, kind: Type, length: int) -> Variable:
        """A mapped array that starts as zeros and is a result."""
        array = self.declare(Variable(self.name("out"), kind, length))
        self.setup.append(self.fill(array, 0))
        self.results.append(array)
        self.map("tofrom", array)
        return array
