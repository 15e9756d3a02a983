"""Print a program of random OpenMP kernels, each checked against the same loops run serially.

The program names each kernel that fails. With the same seed, --first K --count 1 gives a program
of kernel K alone. Each kernel is valid OpenMP, has no race, and has exactly one right result.
"""

import argparse

from kernels import draw_kernel
from language import Language
from language_c import C
from language_fortran import Fortran

_LANGUAGES: dict[str, Language] = {"c": C(), "fortran": Fortran()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=_LANGUAGES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first kernel")
    parser.add_argument("--count", type=int, default=20, help="the number of kernels")
    arguments = parser.parse_args()
    language = _LANGUAGES[arguments.language]
    numbers = range(arguments.first, arguments.first + arguments.count)
    print(language.program([draw_kernel(language, arguments.seed, n) for n in numbers]))


if __name__ == "__main__":
    main()
