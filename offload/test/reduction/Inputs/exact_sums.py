"""Print lists of terms that are hard to add, each with the bits of its reproducible sum.

A line has a name, the type, the bits, the number of runs of equal terms, the original, and then
the length and the term of each run. The sum is defined here in rational numbers, and checked
against the exact sum and the documented error bound.
"""

import argparse
import math
import random
import struct
import sys
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

LARGEST = sys.float_info.max
SMALLEST = 5e-324


class Format(NamedTuple):
    name: str
    code: str  # For struct.
    precision: int
    lowest: int  # The exponent of the smallest subnormal number.
    limit: int  # That of the first number that overflows.

    def unit(self, number: Fraction) -> Fraction:
        """The distance between this format's numbers around `number`."""
        exponent = number.numerator.bit_length() - number.denominator.bit_length()
        exponent += abs(number) >= Fraction(2) ** exponent
        return Fraction(2) ** max(exponent - self.precision, self.lowest)

    def nearest(self, number: Fraction) -> float:
        size = round(abs(number) / self.unit(number)) * self.unit(number)
        result = math.inf if size >= 2**self.limit else float(size)
        return -result if number < 0 else result

    def bits(self, number: float) -> int:
        return int.from_bytes(struct.pack(f"<{self.code}", number), "little")


DOUBLE = Format("double", "d", 53, -1074, 1024)
FLOAT = Format("float", "f", 24, -149, 128)
HALF = Format("half", "e", 11, -24, 16)

Runs = list[tuple[int, float]]


def reproducible_sum(form: Format, runs: Runs) -> float:
    if special := [term for _, term in runs if not math.isfinite(term)]:
        return math.nan if math.isnan(sum(special)) else special[0]
    largest = max(abs(Fraction(term)) for _, term in runs)
    unit = Fraction(2) ** -1099
    while largest >= unit * 2**119:
        unit *= 2**40
    total = sum((count * round(Fraction(term) / unit) * unit for count, term in runs), Fraction())
    result = form.nearest(total)
    if math.isfinite(result):
        exact = sum(count * Fraction(term) for count, term in runs)
        bound = sum(count for count, _ in runs) * largest / 2**80 + form.unit(total) / 2
        assert abs(Fraction(result) - exact) <= bound
    return result


def stated_cases() -> Iterator[tuple[str, Format, float, list[float], float]]:
    """A name, the format, the original, the terms, and the result that the manual states."""
    inf, nan = math.inf, math.nan
    yield "no-terms", DOUBLE, 0.1, [], 0.1
    yield "negative-zeros", DOUBLE, -0.0, [-0.0, -0.0], 0.0
    yield "cancelled-to-zero", DOUBLE, -1.5, [1.5], 0.0
    yield "infinity", DOUBLE, 1, [inf, -LARGEST, -LARGEST, inf], inf
    yield "infinite-original", FLOAT, -inf, [1, 2], -inf
    yield "both-infinities", DOUBLE, 0, [1, -inf, 2, inf], nan
    yield "negative-nan", FLOAT, 0, [inf, -nan, 1], nan
    yield "overflow-on-the-way", DOUBLE, LARGEST, [LARGEST, -LARGEST], LARGEST
    yield "overflow", DOUBLE, 0, [-LARGEST, -(2.0**970)], -inf
    yield "almost-overflow", DOUBLE, 0, [LARGEST, 2.0**970 - 2.0**960], LARGEST
    yield "float-overflow", FLOAT, 0, [2.0**127, 2.0**127], inf
    yield "subnormals", DOUBLE, SMALLEST, [SMALLEST] * 6 + [2.0**-1022, -(2.0**-1022)], 7 * SMALLEST
    yield "float-subnormal", FLOAT, 0, [2.0**-150, 2.0**-200], 2.0**-149
    yield "float-underflow", FLOAT, 0, [-(2.0**-150)], -0.0
    yield "cancellation", DOUBLE, 0, [1e16, 1, -1e16], 1
    yield "below-the-window", DOUBLE, 0, [1, 1e300, -1e300], 0
    yield "tie-to-even", DOUBLE, 1, [2.0**-53], 1
    yield "tie-to-even-above", DOUBLE, 1, [3 * 2.0**-53], 1 + 2.0**-51
    yield "rounded-once", FLOAT, 1, [2.0**-24, 2.0**-90], 1 + 2.0**-23
    yield "half", HALF, 2048, [1, 2.0**-30], 2050


def drawn_cases(draw: random.Random) -> Iterator[tuple[str, Format, Runs]]:
    def number(low: int, high: int) -> float:
        return math.ldexp(draw.uniform(-1, 1), draw.randint(low, high))

    for form in (DOUBLE, DOUBLE, DOUBLE, FLOAT, FLOAT, HALF):
        for spread in (5, 60, 200, 2100):
            high = draw.randint(form.lowest + form.precision, form.limit - 8)
            low = max(high - spread, DOUBLE.lowest)
            terms = [number(low, high) for _ in range(draw.randint(20, 150))]
            # Take the sum so far away, again and again, until only its last bits are left.
            for _ in range(draw.randint(0, 3)):
                terms.append(-DOUBLE.nearest(sum(map(Fraction, terms), Fraction())))
            yield f"spread-{spread}", form, [(1, term) for term in terms]

    # Ties between slices, and terms at the edges of windows, whose limits are 2^(40 k + 20).
    for _ in range(6):
        edge = 40 * draw.randint(-22, 25) + 20
        sizes = [2.0 ** (edge - 40 * draw.randint(0, 4)) for _ in range(30)]
        factors = (1, -1, 3, -3, 1 - 2.0**-53, 1 + 2.0**-52)
        terms = [size * draw.choice(factors) for size in sizes]
        large = [-term for term in terms if abs(term) > 2.0 ** (edge - 70)]
        yield "edges", DOUBLE, [(1, term) for term in terms + large]

    # More of the largest slices than a double holds, and then than a shared word does.
    slices = 2.0**20 - 2.0**-19
    yield "long", DOUBLE, [(20_001, slices), (1, -20_001 * 2.0**20)]
    yield "wraps", DOUBLE, [(540_000, -slices), (1, 540_000 * 2.0**20)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    cases: list[tuple[str, Format, float, Runs]] = []
    for name, form, original, terms, stated in stated_cases():
        runs = [(1, term) for term in terms]
        assert form.bits(reproducible_sum(form, [(1, original), *runs])) == form.bits(stated), name
        cases.append((name, form, original, runs))
    draw = random.Random(parser.parse_args().seed)
    cases += [(name, form, 0, runs) for name, form, runs in drawn_cases(draw)]
    for name, form, original, runs in cases:
        bits = form.bits(reproducible_sum(form, [(1, original), *runs]))
        words = (f"{count} {float(term).hex()}" for count, term in runs)
        print(name, form.name, bits, len(runs), float(original).hex(), *words)


if __name__ == "__main__":
    main()
