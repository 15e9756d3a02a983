"""What the benchmark programs print."""

import json
from dataclasses import dataclass, replace
from statistics import median


@dataclass(frozen=True)
class Timing:
    """The median time of one case and size, from the call to the result on the host."""

    build: str
    case: str
    length: int
    bytes: int
    seconds: float
    right: bool

    @property
    def gigabytes_a_second(self) -> float:
        return self.bytes / self.seconds / 1e9

    @property
    def log_length(self) -> int:
        return self.length.bit_length() - 1


def parse(build: str, output: str) -> list[Timing]:
    lines = (line for line in output.splitlines() if line.startswith("{") and line.endswith("}"))
    return [Timing(build, **json.loads(line)) for line in lines]


def combine(timings: list[Timing]) -> list[Timing]:
    """One timing for each build, case and size: the median of its rounds, right if all were."""
    rounds: dict[tuple[str, str, int], list[Timing]] = {}
    for timing in timings:
        rounds.setdefault((timing.build, timing.case, timing.length), []).append(timing)
    return [
        replace(
            group[0],
            seconds=median(timing.seconds for timing in group),
            right=all(timing.right for timing in group),
        )
        for group in rounds.values()
    ]


# The builds that are compared case by case. The others vary the first.
MAIN_BUILDS = ("ours", "stock", "CUDA")
COPY = "copy"


def cases(timings: list[Timing]) -> list[str]:
    return list(dict.fromkeys(timing.case for timing in timings if timing.case != COPY))
