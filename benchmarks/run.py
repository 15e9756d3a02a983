#!/usr/bin/env python3
"""Run Warpfold's benchmark and reduction tests. This folder needs only a GPU's driver."""

import argparse
import dataclasses
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from functools import partial
from pathlib import Path

import machine
import plot
import report
import results

HERE = Path(__file__).resolve().parent
# Seconds from the start. What has not ended by then counts as failed.
TIMINGS_TIME_LIMIT = 420
TIME_LIMIT = 540
PROGRAM_TIME_LIMIT = 90
# So many times each of ours, stock and CUDA runs. Each goes first in one of the rounds.
ROUNDS = 3

Benchmark = dict[str, str]


class Record:
    """All that is known so far. The files are whole at any moment, should the run be cut off."""

    def __init__(self, folder: Path, title: str, num_tests: int) -> None:
        self.folder = folder
        self.title = title
        self.num_tests = num_tests
        self.start = time.monotonic()
        self.machine: list[str] = []
        self.rounds: list[results.Timing] = []
        self.problems: list[str] = []
        self.passed = 0

    @property
    def failures(self) -> list[str]:
        wrong = (timing for timing in results.combine(self.rounds) if not timing.right)
        return self.problems + [f"{t.build}: wrong {t.case} of 2^{t.log_length}" for t in wrong]

    def save(self, *, is_complete: bool = False) -> str:
        """Write the files, and return the report."""
        timings = results.combine(self.rounds)
        summary = (
            f"{self.passed} of {self.num_tests} tests passed; "
            f"{sum(timing.right for timing in timings)} of {len(timings)} measurements were "
            f"right; {time.monotonic() - self.start:.0f} s"
        )
        if not is_complete:
            summary += "; the run had not ended"
        parts = [self.title, *self.machine, report.format_tables(timings), *self.failures, summary]
        files = {
            "timings.json": json.dumps([*map(dataclasses.asdict, timings)]),
            "report.txt": "\n\n".join(parts),
            "plot.svg": plot.format_svg(self.title, timings),
        }
        for name, text in files.items():
            (self.folder / "partial").write_text(text + "\n")
            (self.folder / "partial").replace(self.folder / name)
        return files["report.txt"]


class Runner:
    """Runs the programs for one kind of device, each with a log that fills as it goes."""

    def __init__(self, folder: Path, kind: str, record: Record) -> None:
        self.folder = folder / kind
        self.record = record
        self.count = 0
        self.logs = record.folder / "logs"
        self.logs.mkdir(exist_ok=True)
        # The driver may be on the machine's own path.
        rocm = machine.find_rocm()
        search = [str(folder), os.environ.get("LD_LIBRARY_PATH"), f"{rocm}/lib" if rocm else ""]
        self.env = {
            **os.environ,
            "LD_LIBRARY_PATH": os.pathsep.join(filter(None, search)),
            "OMP_TARGET_OFFLOAD": "mandatory",
            "LIBOMPTARGET_VGPU": str(int(kind == "virtual")),
        }

    def _run(
        self, name: str, command: list[str], limit: float, cpus: set[int], setting: str = ""
    ) -> tuple[bool, str]:
        """Return whether the program passed, and what it printed."""
        print(f"running {name}", file=sys.stderr, flush=True)
        self.count += 1
        path = self.logs / f"{self.count:02}-{re.sub(r'[^A-Za-z0-9]+', '-', name).strip('-')}.txt"
        variable, _, value = setting.partition("=")
        with path.open("w") as log:
            try:
                status = subprocess.run(
                    [self.folder / command[0], *command[1:]],
                    env={**self.env, variable: value} if setting else self.env,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                    timeout=min(PROGRAM_TIME_LIMIT, self.record.start + limit - time.monotonic()),
                    preexec_fn=partial(os.sched_setaffinity, 0, cpus),
                ).returncode
                problem = f"exit status {status}" if status else ""
            except subprocess.TimeoutExpired:
                problem = "out of time"
        output = path.read_text(errors="replace")
        if problem:
            self.record.problems.append(f"{name}: {problem}\n{output[-1000:]}".strip())
        return not problem, output

    def measure(self, entry: Benchmark, largest: int, cpu: int) -> None:
        name, command = entry["name"], [entry["program"], str(largest)]
        _, output = self._run(name, command, TIMINGS_TIME_LIMIT, {cpu}, entry.get("setting", ""))
        self.record.rounds += results.parse(name, output)
        self.record.save()

    def test(self, name: str) -> None:
        passed, _ = self._run(f"test {name}", [name], TIME_LIMIT, os.sched_getaffinity(0))
        self.record.passed += passed
        self.record.save()


def plan_rounds(benchmarks: list[Benchmark]) -> list[list[Benchmark]]:
    """The contestants take turns, so that a drift of the clocks favours none. Then the variants."""
    main = results.MAIN_BUILDS
    orders = (main[number % len(main) :] + main[: number % len(main)] for number in range(ROUNDS))
    return [
        *(
            [entry for name in order for entry in benchmarks if entry["name"] == name]
            for order in orders
        ),
        [entry for entry in benchmarks if entry["name"] not in main],
    ]


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--out", type=Path, default=Path("results"), help="the folder for the report and the plot"
    )
    parser.add_argument("--virtual", action="store_true", help="use the virtual GPU")
    parser.add_argument(
        "--largest",
        type=int,
        choices=range(10, 31, 2),
        metavar="N",
        help="stop at 2^N elements, an even N; 30 takes 32 GiB (default: 30, or 12 with --virtual)",
    )
    return parser.parse_args()


def main() -> int:
    args = _parse_arguments()
    manifest = json.loads((HERE / "manifest.json").read_text())
    kind = "virtual" if args.virtual else "gpu"
    largest = args.largest or (12 if args.virtual else 30)
    args.out.mkdir(parents=True, exist_ok=True)
    title = f"Built for {manifest['arch']}."
    if args.virtual:
        title += " Run on the virtual GPU: these are not GPU times."
    record = Record(args.out, title, len(manifest[kind]["tests"]))
    # The first CPU takes most of the interrupts.
    cpu = max(os.sched_getaffinity(0))
    record.machine += [machine.describe_host(cpu), f"At the start:\n{machine.describe_gpus()}"]
    record.save()

    with tempfile.TemporaryDirectory() as folder:
        for archive in HERE.glob("*.tar.xz"):
            with tarfile.open(archive) as tar:
                tar.extractall(folder)
        if machine.has_newer_libstdcxx(manifest["libstdc++"]):
            Path(folder, "libstdc++.so.6").unlink()
        runner = Runner(Path(folder), kind, record)
        for number, entries in enumerate(plan_rounds(manifest[kind]["benchmarks"]), 1):
            for entry in entries:
                runner.measure(entry, largest, cpu)
            record.machine.append(f"After round {number}:\n{machine.describe_gpus()}")
        for test in manifest[kind]["tests"]:
            runner.test(test)

    print(record.save(is_complete=True))
    print(f"The report, the plot and the timings are in {args.out}.")
    return 1 if record.failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"run: error: {error}")
