#!/usr/bin/env python3
"""Run Warpfold's reduction tests and benchmark. This folder needs only a GPU's driver."""

import argparse
import dataclasses
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import plot
import report
import results

HERE = Path(__file__).resolve().parent
# What has not ended by then counts as failed, and the report is written anyway.
TIME_LIMIT = 450
PROGRAM_TIME_LIMIT = 90


class Runner:
    """Runs the programs for one kind of device, and notes which fail."""

    def __init__(self, folder: Path, kind: str, deadline: float) -> None:
        self.folder = folder / kind
        self.deadline = deadline
        self.failures: list[str] = []
        # The driver may be on the machine's own path.
        search = os.pathsep.join(filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")]))
        self.env = {
            **os.environ,
            "LD_LIBRARY_PATH": search,
            "OMP_TARGET_OFFLOAD": "mandatory",
            "LIBOMPTARGET_VGPU": str(int(kind == "virtual")),
        }

    def run(self, name: str, program: str, *arguments: str, setting: str = "") -> str:
        """Return what the program printed, even if it failed."""
        print(f"running {name}", file=sys.stderr, flush=True)
        variable, _, value = setting.partition("=")
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            try:
                status = subprocess.run(
                    [self.folder / program, *arguments],
                    env={**self.env, variable: value} if setting else self.env,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                    timeout=min(PROGRAM_TIME_LIMIT, self.deadline - time.monotonic()),
                ).returncode
                problem = f"exit status {status}" if status else ""
            except subprocess.TimeoutExpired:
                problem = "out of time"
            log.seek(0)
            output = log.read()
        if problem:
            self.failures.append(f"{name}: {problem}\n{output[-1000:]}".strip())
        return output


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
    start = time.monotonic()
    manifest = json.loads((HERE / "manifest.json").read_text())
    kind = "virtual" if args.virtual else "gpu"
    largest = args.largest or (12 if args.virtual else 30)
    args.out.mkdir(parents=True, exist_ok=True)

    timings: list[results.Timing] = []
    with tempfile.TemporaryDirectory() as folder:
        for archive in HERE.glob("*.tar.xz"):
            with tarfile.open(archive) as tar:
                tar.extractall(folder)
        runner = Runner(Path(folder), kind, start + TIME_LIMIT)
        tests = manifest[kind]["tests"]
        for test in tests:
            runner.run(f"test {test}", test)
        passed = len(tests) - len(runner.failures)
        for entry in manifest[kind]["benchmarks"]:
            name, setting = entry["name"], entry.get("setting", "")
            output = runner.run(name, entry["program"], str(largest), setting=setting)
            timings += results.parse(name, output)

    wrong = [timing for timing in timings if not timing.right]
    failures = runner.failures + [f"{t.build}: wrong {t.case} of 2^{t.log_length}" for t in wrong]
    title = f"Built for {manifest['arch']}."
    if args.virtual:
        title += " Run on the virtual GPU: these are not GPU times."
    summary = (
        f"{passed} of {len(tests)} tests passed; {len(timings) - len(wrong)} of {len(timings)} "
        f"measurements were right; {time.monotonic() - start:.0f} s"
    )
    text = "\n\n".join([title, report.format_tables(timings), *failures, summary])
    (args.out / "report.txt").write_text(text + "\n")
    (args.out / "plot.svg").write_text(plot.format_svg(title, timings))
    (args.out / "timings.json").write_text(json.dumps([*map(dataclasses.asdict, timings)]) + "\n")
    print(text)
    print(f"The report, the plot and the timings are in {args.out}.")
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"run: error: {error}")
