"""The toolchain with real CUDA tools, and the CUDA plugin with a mock of the driver."""

import json
import os
import re
import subprocess
import unittest
from unittest import mock

from fork import compilers, launch, mock_cuda
from fork.compilers import JIT
from fork.process import ForkError, capture
from support import PROJECT, ROOT, TemporaryFolder

CUDA = compilers.cuda_path(PROJECT)
CLANG = PROJECT.toolchain / "bin/clang"
DOT = ROOT / "examples/dot.c"
PLUGIN_SOURCES = sorted((ROOT / "utils/tests/inputs").glob("plugin*.cpp"))
PLUGIN_OUTPUT = """\
sum 10240
again 10240
nowait 10241 2 51
arguments 1099511627773.5, constructed 42, level 1
waited for
host
polled for
host
"""
CUDA_SOURCE = """
#include <cub/warp/warp_reduce.cuh>
__global__ void sum(float *x) {
  __shared__ cub::WarpReduce<float>::TempStorage storage;
  x[threadIdx.x] = cub::WarpReduce<float>(storage).Sum(sqrtf(x[threadIdx.x]));
}
int main(int argc, char **) {
  if (argc > 1)
    sum<<<1, 32>>>(nullptr);
}
"""


@unittest.skipUnless(CUDA, "needs the CUDA toolkit")
class CudaTest(TemporaryFolder):
    def toolkit(self, release):
        return mock_cuda.toolkit(PROJECT, release, self.folder)

    def with_tools_of(self, release):
        return f"--cuda-path={self.toolkit(release)}"


class MockDriver(CudaTest):
    def setUp(self):
        super().setUp()
        self.program = self.folder / "program"
        self.statistics = self.folder / "statistics.json"

    def build(self, arch, *flags, sources=(DOT,), release="13.0"):
        arguments = ["--driver-mode=g++"] * (sources[0].suffix == ".cpp")
        arguments += ["-O2", self.with_tools_of(release), *sources, *flags]
        return compilers.ours(PROJECT).build(arch, arguments, self.program)

    def driver(self, sm):
        return {"LD_LIBRARY_PATH": str(mock_cuda.driver_folder(PROJECT)), "MOCK_SM": str(sm)}

    def run_on(self, sm, **env):
        self.statistics.unlink(missing_ok=True)
        env = {
            "PATH": os.pathsep.join([str(self.toolkit("13.0") / "bin"), os.environ["PATH"]]),
            "OMP_TARGET_OFFLOAD": "mandatory",
            "LIBOMPTARGET_VGPU_STATS": str(self.statistics),
            **self.driver(sm),
            **env,
        }
        return subprocess.run([self.program], env=env, capture_output=True, text=True)

    def assert_runs_on(self, sm):
        done = self.run_on(sm)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertIn("PASS", done.stdout)

    def assert_refused_on(self, sm, code):
        done = self.run_on(sm)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn(
            f"omptarget warning: the sm_{sm} GPU is not used, because the device code is for "
            f"{code}; compile with --offload-arch=sm_{sm}\n",
            done.stderr,
        )
        return done


class FromImageToResult(MockDriver):
    def check(self, *flags):
        self.build("sm_90", *flags, sources=PLUGIN_SOURCES)
        done = self.run_on(90, LIBOMPTARGET_VGPU_CHECK="1")
        self.assertEqual((done.returncode, done.stderr, done.stdout), (0, "", PLUGIN_OUTPUT))

    def test_address_sanitizer_finds_no_leak(self):
        self.build("sm_90", "-fsanitize=address", sources=[ROOT / "utils/tests/inputs/debugged.c"])
        done = self.run_on(90)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_without_lto(self):
        self.check("-fno-offload-lto")
        done = self.run_on(90, MOCK_SUMMARY="1")
        self.assertEqual(done.stdout, PLUGIN_OUTPUT + "0 sleeps, 0 allocations live\n")
        launches = map(json.loads, self.statistics.read_text().splitlines())
        again = [counts for counts in launches if "sum" in counts["kernel"]][1]
        # A team for each tile, and the result in pinned memory that is there already.
        expected = {"teams": 5, "threads": 128, "allocations": 0, "copies": 0}
        self.assertEqual({key: again[key] for key in expected}, expected)
        done = self.run_on(90, MOCK_SUMMARY="1", LIBOMPTARGET_CUDA_STREAM_BUSYWAIT="0")
        self.assertRegex(done.stdout, r"\n[1-9]\d* sleeps")

    def test_unoptimized(self):
        self.check("-O0", "-g")

    def test_with_lto_and_each_way_to_finish(self):
        self.check("-mllvm", "-openmp-reduction-finish=ordered")
        # Only the driver's own waits flush what a kernel has printed.
        done = self.run_on(90, LIBOMPTARGET_CUDA_POLL_WORD="1", MOCK_SUMMARY="1")
        expected = [*PLUGIN_OUTPUT.splitlines(), "0 sleeps, 0 allocations live"]
        self.assertCountEqual(done.stdout.splitlines(), expected)

    def test_a_launch_allocates_nothing(self):
        costs = launch.measure(PROJECT, launch.build(PROJECT, self.folder), PROJECT.toolchain)
        self.assertEqual([cost.allocations for cost in costs.values()], [0, 0, 0])

    def test_with_the_jit_and_on_the_virtual_gpu(self):
        self.check(JIT)
        done = self.run_on(90, LIBOMPTARGET_VGPU="1")
        self.assertEqual((done.returncode, done.stdout), (0, PLUGIN_OUTPUT))

    def test_jit_with_debug_information(self):
        self.build("sm_90", JIT, "-g", "-O0", sources=[ROOT / "utils/tests/inputs/debugged.c"])
        done = self.run_on(90)
        self.assertEqual((done.returncode, done.stderr, done.stdout), (0, "", "Sum is 130944\n"))

    def test_stock_object_brings_its_own_runtime(self):
        old = self.folder / "dot.o"
        compilers.stock(PROJECT).build("sm_90", ["-O2", self.with_tools_of("13.0"), "-c", DOT], old)
        self.build("sm_90", sources=[old])
        self.assert_runs_on(90)

    def test_dot_product_takes_the_tuned_path(self):
        self.build("sm_90", sources=[ROOT / "examples/dot.cpp"])
        self.assertIn("PASS", self.run_on(90, LIBOMPTARGET_VGPU_SMS="2").stdout)
        counts = json.loads(self.statistics.read_text().splitlines()[-1])
        self.assertEqual(counts["teams"] * counts["threads"], 2 * 2048)
        self.assertGreater(counts["bytes"] / counts["accesses"], 15)


class Architectures(MockDriver):
    def test_both_layouts_of_cubin(self):
        for version, release in ((7, "12.6"), (8, "13.0")):
            self.build("sm_80", release=release)
            # The identification bytes up to the ABI version, and e_machine.
            cubin = re.search(rb"\x7fELF....(.).{9}\xbe\0", self.program.read_bytes(), re.DOTALL)
            with self.subTest(version=version):
                self.assertEqual(cubin[1][0], version)
                self.assert_runs_on(80)
                self.assert_runs_on(86)
                self.assert_refused_on(90, "sm_80")

    def test_from_maxwell_to_blackwell(self):
        for release, arch, flags, numbers in (
            ("12.6", "sm_50,sm_70", [], (50, 70)),
            ("13.0", "sm_90a,sm_100", ["-foffload-lto"], (90, 103)),
        ):
            self.build(arch, *flags, release=release)
            for sm in numbers:
                with self.subTest(sm):
                    self.assert_runs_on(sm)

    def test_native_beside_another_vendor(self):
        with mock.patch.dict(os.environ, self.driver(120)):
            self.build("native", "--offload-arch=gfx90a")
        self.assertIn(b"amdgcn-amd-amdhsa", self.program.read_bytes())
        self.assert_runs_on(120)
        self.assertIn("sm_120", self.run_on(100).stderr)

    def test_jit_serves_later_gpus(self):
        self.build("sm_80", JIT)
        self.assert_runs_on(120)
        self.assert_refused_on(75, "sm_80")
        done = self.run_on(80, PATH=str(self.folder), CUDA_HOME=str(self.folder))
        self.assertIn("-fopenmp-target-jit needs 'ptxas'", done.stderr)

    def test_says_which_toolkit_lacks_the_gpu(self):
        for arch, release, reason in (
            ("sm_70", "13.0", "CUDA 13 dropped the GPU; install CUDA 12 and"),
            ("sm_100", "12.6", "newer than that toolkit; install CUDA 12.8 or later"),
        ):
            with self.assertRaisesRegex(ForkError, f"'{arch}' with CUDA {release} .*{reason}"):
                self.build(arch, release=release)


class CudaSources(CudaTest):
    def test_compile_and_link(self):
        source, program = self.folder / "sum.cu", self.folder / "program"
        source.write_text(CUDA_SOURCE)
        command = [f"{CLANG}++", "--offload-arch=sm_90", source, "-o", program]
        command += [f"-L{CUDA}/lib64", "-lcudart_static"]
        new_driver = ["--offload-new-driver", "-fgpu-rdc"]
        old_tools = self.with_tools_of("12.6")
        for flags in ([], new_driver, [old_tools], [*new_driver, old_tools]):
            with self.subTest(flags):
                capture([*command, *flags])
                self.assertIn(b"\x50\xed\x55\xba", program.read_bytes(), "no fat binary")
                capture([program])
