"""./fork bench --bundle, and the report that its command writes."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import unittest
from unittest import mock
from xml.etree import ElementTree

from fork import bundle, compilers, solver
from fork.process import ForkError, capture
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
        self.assertEqual(len(plot.findall(".//{*}g")), 9 + len(solver.LOOPS))

    @unittest.skipUnless(compilers.has_cuda(PROJECT), "needs the CUDA toolkit")
    def test_cub_loads_16_bytes_of_the_dot_product(self):
        nvcc = compilers.cuda_path(PROJECT) / "bin/nvcc"
        flags = ["-O3", "-std=c++17", "-arch=sm_90", "-ptx", "-o", "-"]
        kernels = capture([nvcc, *flags, ROOT / "benchmarks/cub.cu"]).decode().split(".entry ")
        dots = [kernel for kernel in kernels[1:] if "MultiplyPairs" in kernel.partition("(")[0]]
        self.assertTrue(dots)
        for kernel in dots:
            loads = set(re.findall(r"ld\.global\S*", kernel))
            self.assertEqual(loads, {"ld.global.nc.v2.f64"})

    @unittest.skipUnless(compilers.has_cuda(PROJECT), "needs the CUDA toolkit")
    def test_cub_runs_its_reproducible_kernels_and_allocates_nothing(self):
        nvcc = compilers.cuda_path(PROJECT) / "bin/nvcc"
        flags = ["-O3", "-std=c++17", "-arch=sm_90", "-c", *bundle.reproducible_cub_flags(PROJECT)]
        capture([nvcc, *flags, ROOT / "benchmarks/cub.cu", "-o", self.folder / "cub.o"])
        symbols = capture(["nm", "--demangle", self.folder / "cub.o"]).decode()
        kernels = set(re.findall(r"(\w*DeviceReduce\w*Kernel)<", symbols))
        self.assertEqual(
            kernels,
            {"DeterministicDeviceReduceKernel", "DeterministicDeviceReduceSingleTileKernel"},
        )
        self.assertNotIn("cudaMallocAsync", symbols)

    def test_keeps_out_of_other_folders(self):
        (self.folder / "notes.txt").touch()
        with self.assertRaisesRegex(ForkError, "neither empty nor a bundle"):
            bundle.write(PROJECT, self.folder, "gfx90a")


class Visit(TemporaryFolder):
    """`run` with scripts in place of the programs, which note what they see."""

    PROGRAM = """#!/bin/sh
echo "${0##*/} $(grep -c '"ours"' results/timings.json) $(nproc)" >> seen
echo "$LD_LIBRARY_PATH" > search
echo '{"case":"dot","length":1024,"bytes":8192,"seconds":'$(wc -l < seen)',"right":true}'
[ "${0##*/}" != "$LAST" ] || kill -KILL $PPID
"""

    def visit(self, **env):
        names = ("ours", "CUDA", "stock", "variant")
        benchmarks = [{"name": name, "program": name} for name in names]
        programs = {"benchmarks": benchmarks, "tests": ["test"]}
        manifest = {"arch": "sm_90", "libstdc++": 1000, "gpu": programs}
        (self.folder / "manifest.json").write_text(json.dumps(manifest))
        for file in (ROOT / "benchmarks").glob("*.py"):
            shutil.copy(file, self.folder)
        script, smi = self.folder / "script", self.folder / "nvidia-smi"
        script.write_text(self.PROGRAM)
        smi.write_text("#!/bin/sh\necho Mock GPU, 580.0, 1980 MHz")
        for file in (script, smi):
            file.chmod(0o755)
        with tarfile.open(self.folder / "programs.tar.xz", "w:xz") as tar:
            for name in (*names, "test"):
                tar.add(script, f"gpu/{name}")
        env = {"PATH": f"{self.folder}:/usr/bin", "TMPDIR": str(self.folder), **env}
        command = [sys.executable, "run.py"]
        subprocess.run(command, cwd=self.folder, env=env, capture_output=True)
        seen = [line.split() for line in (self.folder / "seen").read_text().splitlines()]
        return seen, (self.folder / "results/report.txt").read_text()

    def test_order_of_a_whole_run(self):
        (self.folder / "rocm/lib").mkdir(parents=True)
        (self.folder / "rocm/lib/libhsa-runtime64.so.1").touch()
        seen, text = self.visit(ROCM_PATH=str(self.folder / "rocm"))
        self.assertEqual(
            " ".join(name for name, _, _ in seen),
            "ours stock CUDA stock CUDA ours CUDA ours stock variant test",
        )
        self.assertEqual([cpus for _, _, cpus in seen[:-1]], ["1"] * 10)
        self.assertEqual(int(seen[-1][2]), len(os.sched_getaffinity(0)))
        self.assertIn(f"{self.folder}/rocm/lib", (self.folder / "search").read_text())
        self.assertEqual(text.count("Mock GPU, 580.0, 1980 MHz"), 5)
        # Ours ran first, sixth and eighth.
        timings = json.loads((self.folder / "results/timings.json").read_text())
        self.assertEqual((timings[0]["build"], timings[0]["seconds"]), ("ours", 6))

    def test_a_run_that_is_cut_off_leaves_its_results(self):
        seen, text = self.visit(LAST="CUDA")
        self.assertEqual([saved for _, saved, _ in seen], ["0", "1", "1"])
        self.assertIn("2 of 2 measurements were right", text)
        self.assertIn("the run had not ended", text)
        self.assertIn('"case":"dot"', (self.folder / "results/logs/03-CUDA.txt").read_text())


class Report(unittest.TestCase):
    def goal_line(self, ours_small, ours_large, right=True):
        times = {
            ("ours", 10): ours_small,
            ("ours", 28): ours_large,
            ("CUDA", 10): 1,
            ("CUDA", 28): 1,
        }
        timings = [
            Timing(build, "dot", 1 << log, 16 << log, seconds, right)
            for (build, log), seconds in times.items()
        ]
        lines = report.format_tables(timings).splitlines()
        return [line for line in lines if line.startswith("dot ")][-1].split()[1:]

    def test_goals(self):
        self.assertEqual(self.goal_line(0.9, 0.8), ["1.25", "met", "0.90", "met"])
        self.assertEqual(self.goal_line(1.3, 1.25), ["0.80", "MISSED", "1.30", "MISSED"])

    def test_a_wrong_result_meets_no_goal(self):
        self.assertEqual(self.goal_line(0.5, 0.5, right=False), ["-", "-"])

    def test_a_reproducible_sum_is_compared_with_the_plain_one(self):
        for seconds, verdict in ((1.05, "0.95 met"), (1.25, "0.80 MISSED")):
            times = {"sum double": 1, "reproducible sum double": seconds}
            timings = [Timing("ours", case, 1 << 28, 8 << 28, t, True) for case, t in times.items()]
            self.assertIn(f"at 2^28 doubles: {verdict}", report.format_tables(timings))
