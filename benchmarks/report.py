"""The benchmark's tables."""

from collections.abc import Iterator
from statistics import geometric_mean

from results import COPY, MAIN_BUILDS, Timing, cases

# A solver's loops end at the second of these.
_BANDWIDTH_GOAL_LOGS = (28, 26)
_LATENCY_GOAL_LOGS = range(10, 21)
# The most time that a case may take, against CUDA's: at the large size, and at the small ones.
_GOALS = {"histogram": (1.25, 1.25)}
_USUAL_GOALS = (1.0, 1.0)
# The least bandwidth of a reproducible sum of doubles, against that of our plain one.
_REPRODUCIBLE_GOAL = 0.9

_NOTES = """\
Each time is a median, from the call to the result on the host, with the data on the device. A copy
counts the bytes that it reads and those that it writes. CUDA is CUB for the reductions, and
hand-written kernels for a solver's loops. Stock's code runs on Warpfold's
libomptarget, since stock's cannot load CUDA 13's cubins. That flatters it: it gets our scratch
pool and our polling."""

_Index = dict[tuple[str, str, int], Timing]


def _table(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        yield "  ".join([first.ljust(widths[0]), *cells])
    yield ""


def _cells(timing: Timing | None) -> list[str]:
    if not timing:
        return ["-", "-"]
    if not timing.right:
        return ["WRONG", "-"]
    return [f"{timing.seconds * 1e6:.1f}", f"{timing.gigabytes_a_second:.1f}"]


def _ratio(timing: Timing | None, base: Timing | None) -> float | None:
    usable = timing and base and timing.right and base.right
    return timing.seconds / base.seconds if timing and base and usable else None


def _comparison(index: _Index, case: str) -> Iterator[str]:
    logs = sorted({log for _, name, log in index if name == case})
    titles = (title for build in (*MAIN_BUILDS, COPY) for title in (f"{build} us", "GB/s"))
    rows = [[case, *titles, "time / CUDA's"]]
    for log in logs:
        timings = [index.get((build, case, log)) for build in MAIN_BUILDS]
        ratio = _ratio(timings[0], timings[-1])
        timings.append(index.get(("ours", COPY, log)))
        cells = (cell for timing in timings for cell in _cells(timing))
        rows.append([f"2^{log}", *cells, f"{ratio:.2f}" if ratio else "-"])
    return _table(rows)


def _verdict(figure: float, is_met: bool) -> str:
    return f"{figure:.2f} {'met' if is_met else 'MISSED'}"


def _goals(index: _Index, names: list[str]) -> Iterator[str]:
    def against_cuda(case: str, log: int) -> float | None:
        return _ratio(index.get(("ours", case, log)), index.get(("CUDA", case, log)))

    rows = [["goals", "bandwidth / CUDA's at 2^28, or 2^26", "worst time / CUDA's, 2^10 to 2^20"]]
    for case in names:
        large = next(filter(None, (against_cuda(case, n) for n in _BANDWIDTH_GOAL_LOGS)), None)
        small = max(filter(None, (against_cuda(case, n) for n in _LATENCY_GOAL_LOGS)), default=None)
        most_large, most_small = _GOALS.get(case, _USUAL_GOALS)
        rows.append(
            [
                case,
                _verdict(1 / large, large <= most_large) if large else "-",
                _verdict(small, small <= most_small) if small else "-",
            ]
        )
    return _table(rows)


def _cost_of_reproducing(index: _Index) -> Iterator[str]:
    log = _BANDWIDTH_GOAL_LOGS[0]
    plain, reproducible = (
        index.get(("ours", case, log)) for case in ("sum double", "reproducible sum double")
    )
    if share := _ratio(plain, reproducible):
        verdict = _verdict(share, share >= _REPRODUCIBLE_GOAL)
        yield f"bandwidth of our reproducible sum / our plain one's, at 2^{log} doubles: {verdict}"
        yield ""


def _variants(index: _Index, timings: list[Timing], logs: list[int]) -> Iterator[str]:
    """For each size, the geometric mean over the cases that a variant has."""
    rows = [["time / that of plain ours", *(f"2^{log}" for log in logs)]]
    for build in dict.fromkeys(timing.build for timing in timings):
        row = [build]
        for log in logs:
            ratios = [
                ratio
                for case in cases(timings)
                if (ratio := _ratio(index.get((build, case, log)), index.get(("ours", case, log))))
            ]
            row.append(f"{geometric_mean(ratios):.2f}" if ratios else "-")
        rows.append(row)
    return _table(rows)


def format_tables(timings: list[Timing]) -> str:
    index = {(timing.build, timing.case, timing.log_length): timing for timing in timings}
    logs = sorted({timing.log_length for timing in timings})
    lines = [line for case in cases(timings) for line in _comparison(index, case)]
    lines += [*_variants(index, timings, logs), *_goals(index, cases(timings))]
    lines += [*_cost_of_reproducing(index), _NOTES]
    return "\n".join(lines)
