"""What the generator asks of a language. Arithmetic and `==` are spelled alike in both."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from syntax import Kernel, Type, Variable


class Language(ABC):
    types: Sequence[Type]
    # For each operator of operators.py that the language has: its name in a reduction clause,
    # and the statements that update an element {e} with a value {v}.
    operators: Mapping[str, tuple[str, Sequence[str]]]
    # For logical operators that must skip their right side: statements like those, which also
    # set {mark} if it is not skipped.
    short_circuit_probes: Mapping[str, str]
    # The clauses that make a `loop` construct on its own sequential.
    sequential_loop_clauses: Sequence[str]
    loops_declare_index: bool

    @abstractmethod
    def remainder(self, dividend: str, divisor: int) -> str: ...

    @abstractmethod
    def select(self, condition: str, if_true: str, if_false: str) -> str: ...

    @abstractmethod
    def convert(self, integer: str, to: Type) -> str:
        """A logical is true unless `integer` is zero."""

    @abstractmethod
    def equal(self, left: str, right: str, of: Type) -> str: ...

    @abstractmethod
    def subscript(self, array: str, index: str) -> str: ...

    @abstractmethod
    def list_item(self, variable: Variable) -> str:
        """All of `variable`, in a map or a reduction clause."""

    @abstractmethod
    def assign(self, target: str, value: str) -> str: ...

    @abstractmethod
    def call(self, name: str, arguments: list[str]) -> str: ...

    @abstractmethod
    def reference(self, variable: Variable) -> str:
        """The argument by which a helper can change `variable`."""

    @abstractmethod
    def dereference(self, name: str) -> str:
        """The scalar that a helper has got by reference."""

    @abstractmethod
    def local_declaration(self, variable: Variable) -> str | None:
        """A statement that declares `variable` in a block, if the language has one."""

    @abstractmethod
    def program(self, kernels: list[Kernel]) -> str:
        """A program that runs `kernels`. It defines `check(passed, kernel, result, element)`."""

    def element(self, variable: Variable, position: str) -> str:
        """The element that is `position` after the first, or `variable` if that is a scalar."""
        if variable.length is None:
            return variable.name
        index = f"{variable.first} + {position}" if variable.first else position
        return self.subscript(variable.name, index)
