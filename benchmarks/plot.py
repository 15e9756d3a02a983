"""The benchmark's plot: bandwidth against size, in a panel for each case."""

import math
from collections.abc import Iterator
from html import escape

from results import COPY, MAIN_BUILDS, Timing, cases

_COLOURS = dict(zip((*MAIN_BUILDS, COPY), ("#0072b2", "#d55e00", "#009e73", "#888"), strict=True))
_COLUMNS = 3
_WIDTH, _HEIGHT, _MARGIN = 300, 200, 60


def _text(x: float, y: float, text: str, anchor: str = "middle", colour: str = "#000") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(text)}</text>'


def _panel(case: str, timings: list[Timing]) -> Iterator[str]:
    """Both axes are logarithmic, and the same in every panel."""
    logs = sorted({timing.log_length for timing in timings})
    rates = [math.log10(timing.gigabytes_a_second) for timing in timings]
    low, high = math.floor(min(rates)), math.floor(max(rates)) + 1

    def x(log: int) -> float:
        return _WIDTH * (log - logs[0]) / max(logs[-1] - logs[0], 1)

    def y(rate: float) -> float:
        return _HEIGHT * (high - rate) / (high - low)

    yield _text(_WIDTH / 2, -8, case)
    for power in range(low, high + 1):
        yield f'<path d="M0 {y(power):.1f}h{_WIDTH}" stroke="#ddd"/>'
        yield _text(-6, y(power) + 4, f"{10**power:g}", "end")
    for log in logs[::2]:
        yield _text(x(log), _HEIGHT + 16, f"2^{log}")
    for series, colour in _COLOURS.items():
        wanted = ("ours", COPY) if series == COPY else (series, case)
        points = " ".join(
            f"{x(timing.log_length):.1f},{y(rate):.1f}"
            for timing, rate in zip(timings, rates, strict=True)
            if (timing.build, timing.case) == wanted
        )
        yield f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'


def format_svg(title: str, timings: list[Timing]) -> str:
    timings = [timing for timing in timings if timing.right and timing.build in MAIN_BUILDS]
    names = cases(timings)
    width = _COLUMNS * (_WIDTH + _MARGIN) + _MARGIN
    height = math.ceil(len(names) / _COLUMNS) * (_HEIGHT + _MARGIN) + _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        _text(_MARGIN, 20, f"GB/s against elements. {title}", "start"),
    ]
    for place, (series, colour) in enumerate(_COLOURS.items()):
        parts.append(_text(width - _MARGIN * (len(_COLOURS) - place), 20, series, colour=colour))
    for place, case in enumerate(names):
        row, column = divmod(place, _COLUMNS)
        left, top = _MARGIN + column * (_WIDTH + _MARGIN), _MARGIN + row * (_HEIGHT + _MARGIN)
        parts += [f'<g transform="translate({left} {top})">', *_panel(case, timings), "</g>"]
    return "\n".join([*parts, "</svg>\n"])
