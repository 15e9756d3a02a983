"""The reduction operators, with operands for which any order gives exactly the same result.

An operand is made of an input between 0 and 99. One iteration, the odd one, gives a value that
no other does, so that even `max` and `and` notice if it is lost.
"""

from collections.abc import Callable
from dataclasses import dataclass

from language import Language
from syntax import Family, Type

# So many iterations can each add 3 on each of three levels, and a sum still fits in 16 bits.
MAX_ITERATIONS = 3000

_INTEGERS = (Family.SIGNED, Family.UNSIGNED)
_ORDERED = (*_INTEGERS, Family.REAL)
_NUMBERS = (*_ORDERED, Family.COMPLEX)
_LOGICAL = (Family.LOGICAL,)


@dataclass(frozen=True)
class Operator:
    name: str
    families: tuple[Family, ...]
    # The item's value before the construct. It is not the identity, where that can show.
    initial: int
    # The operand of the usual iteration, from its input, and that of the odd one.
    usual: Callable[[Language, str], str]
    odd: int
    min_size: int = 1

    def takes(self, kind: Type) -> bool:
        return kind.family in self.families and kind.size >= self.min_size


def _small(language: Language, value: str) -> str:
    return f"1 + {language.remainder(value, 3)}"


def _parity(language: Language, value: str) -> str:
    return language.remainder(value, 2)


# The operands of a signed `max` are all negative, and those of `min` all positive, so that a
# private copy which starts as zero gives a wrong result.
OPERATORS = (
    Operator("add", _NUMBERS, 5, _small, 0, min_size=2),
    Operator("subtract", _NUMBERS, 5, _small, 0, min_size=2),
    Operator("multiply", _NUMBERS, 3, lambda language, x: f"1 - 2 * ({_parity(language, x)})", 2),
    Operator("max", (Family.SIGNED, Family.REAL), -115, lambda _, x: f"{x} - 110", -2),
    Operator("max", (Family.UNSIGNED,), 3, lambda _, x: x, 120),
    Operator("min", _ORDERED, 115, lambda _, x: f"{x} + 10", 2),
    Operator("bit_and", _INTEGERS, 63, lambda language, x: f"127 - {_parity(language, x)}", 87),
    Operator("bit_or", _INTEGERS, 64, _small, 40),
    Operator("bit_xor", _INTEGERS, 21, lambda _, x: x, 127),
    Operator("and", _LOGICAL, 1, lambda _, x: f"{x} + 1", 0),
    Operator("or", _LOGICAL, 0, lambda _, x: f"{x} / 100", 1),
    Operator("eqv", _LOGICAL, 0, _parity, 0),
    Operator("neqv", _LOGICAL, 1, _parity, 1),
)
