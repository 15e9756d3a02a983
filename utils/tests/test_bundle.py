"""./fork bench --bundle, and the report that its command writes."""

import json
import re
import subprocess
import sys
import unittest
from unittest import mock
from xml.etree import ElementTree

from fork import bundle, compilers
from fork.process import ForkError
from support import PROJECT, ROOT, TemporaryFolder

sys.path.append(str(ROOT / "benchmarks"))
import report
from results import Timing

BUILDS = ("ours", "stock, 1 in the file", "thread_limit(256)")
TESTS = ("host_threads", "results")


class Bundle(TemporaryFolder):
    def test_runs_from_another_folder(self):
        arch = "sm_90" if compilers.has_cuda(PROJECT) else "gfx90a"
        # One program of each kind. The others take minutes to build, and about 1 MiB.
        builds = {name: bundle._BUILDS[name] for name in BUILDS}
        tests = [test for test in bundle._self_checking_tests(PROJECT) if test.stem in TESTS]
        with mock.patch.multiple(bundle, _BUILDS=builds, _self_checking_tests=lambda _: tests):
            bundle.write(PROJECT, self.folder / "first", arch)
        moved = (self.folder / "first").rename(self.folder / "moved away")
        self.assertLessEqual(sum(file.stat().st_size for file in moved.iterdir()), 53 << 20)

        # The loader lists each library that it starts.
        env = {"PATH": "/usr/bin", "LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": f"{self.folder}/loader"}
        env["TMPDIR"] = str(self.folder)
        command = [moved / "run", "--virtual"]
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"2 of 2 tests passed; (\d+) of \1 measurements")
        self.assertIn("not GPU times", done.stdout)

        logs = (log.read_text() for log in self.folder.glob("loader.*"))
        loaded = "".join(log for log in logs if "libomptarget" in log)
        unpacked = re.escape(str(self.folder))
        outside = set(re.findall(rf"calling init: (?!{unpacked}).*/(\S+)\.so", loaded))
        self.assertLessEqual(outside, {"ld-linux-x86-64", "libc", "libm"})
        self.assertIn("libc", outside)

        timings = json.loads((self.folder / "results/timings.json").read_text())
        self.assertEqual(
            {timing["build"] for timing in timings},
            {*BUILDS, *bundle._SETTINGS, "dot product in Fortran"},
        )
        plot = ElementTree.parse(self.folder / "results/plot.svg")
        self.assertEqual(len(plot.findall(".//{*}g")), 7)

    def test_keeps_out_of_other_folders(self):
        (self.folder / "notes.txt").touch()
        with self.assertRaisesRegex(ForkError, "neither empty nor a bundle"):
            bundle.write(PROJECT, self.folder, "gfx90a")


class Report(unittest.TestCase):
    def goal_line(self, ours_small, ours_large, right=True):
        times = {("ours", 10): ours_small, ("ours", 28): ours_large, ("CUB", 10): 1, ("CUB", 28): 1}
        timings = [
            Timing(build, "dot", 1 << log, 16 << log, seconds, right)
            for (build, log), seconds in times.items()
        ]
        lines = report.format_tables(timings).splitlines()
        return [line for line in lines if line.startswith("dot ")][-1].split()[1:]

    def test_goals(self):
        self.assertEqual(self.goal_line(1.1, 0.8), ["1.25", "met", "1.10", "met"])
        self.assertEqual(self.goal_line(1.3, 1.25), ["0.80", "MISSED", "1.30", "MISSED"])

    def test_a_wrong_result_meets_no_goal(self):
        self.assertEqual(self.goal_line(0.5, 0.5, right=False), ["-", "-"])
