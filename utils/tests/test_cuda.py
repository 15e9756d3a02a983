"""The toolchain with real CUDA tools, and the CUDA plugin with a mock of the driver."""

import os
import re
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from fork import compilers, conda
from fork.process import capture
from support import PROJECT, TemporaryFolder

CUDA = compilers.cuda_path(PROJECT)
CLANG = PROJECT.toolchain / "bin/clang"
# The second launch is from a thread that has made no other call to the driver.
PROGRAM = """
#include <pthread.h>
static void *sum(void *x) {
  double s = 0;
#pragma omp target teams distribute parallel for reduction(+ : s) is_device_ptr(x)
  for (long i = 0; i < (x ? N : 0); ++i)
    s += ((double *)x)[i];
  return 0;
}
int main(int argc, char **argv) {
  void *x = argc > 1 ? argv : 0;
  pthread_t thread;
  sum(x);
  return pthread_create(&thread, 0, sum, x) || pthread_join(thread, 0);
}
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
    def with_tools_of(self, release):
        """The flag for this machine's CUDA with the programs of another release."""
        prefix = PROJECT.build / f"cuda-{release}"
        tools = conda.install(prefix, [f"cuda-nvcc-tools={release}"], ["ptxas"])
        path = self.folder / release
        path.mkdir()
        for name in ("bin", "include", "lib64", "nvvm"):
            (path / name).symlink_to(tools if name == "bin" else CUDA / name)
        return f"--cuda-path={path}"


class Plugin(CudaTest):
    def setUp(self):
        super().setUp()
        # The calls that the mock does not define do nothing.
        wrapper = PROJECT.tree / "offload/plugins-nextgen/cuda/dynamic_cuda/cuda.cpp"
        names = re.findall(r"^DLWRAP\w*\((cu\w+)", wrapper.read_text(), re.MULTILINE)
        names += [f"{name}_v2" for name in names]
        rest = self.folder / "rest.c"
        rest.write_text("".join(f"__attribute__((weak)) int {n}() {{ return 0; }}" for n in names))
        driver = Path(__file__).with_name("inputs") / "mock_cuda.c"
        capture([CLANG, "-shared", "-fPIC", driver, rest, "-o", self.folder / "libcuda.so.1"])
        self.program = self.folder / "program"

    def build(self, arch, *flags, length=1 << 28):
        (self.folder / "sum.c").write_text(f"#define N {length}L{PROGRAM}")
        compilers.ours(PROJECT).build(arch, ["-O2", self.folder / "sum.c", *flags], self.program)

    def run_on(self, sm, *arguments, **env):
        env = {"OMP_TARGET_OFFLOAD": "mandatory", "MOCK_SM": str(sm), **env}
        env = {**os.environ, "LD_LIBRARY_PATH": str(self.folder), **env}
        return subprocess.run([self.program, *arguments], env=env, capture_output=True, text=True)

    def test_both_layouts_of_cubin(self):
        for version, release in ((7, "12.6"), (8, "13.0")):
            self.build("sm_80", self.with_tools_of(release))
            # The identification bytes up to the ABI version, and e_machine.
            cubin = re.search(rb"\x7fELF....(.).{9}\xbe\0", self.program.read_bytes(), re.DOTALL)
            with self.subTest(version=version):
                self.assertEqual(cubin[1][0], version)
                self.assertIn("launch", self.run_on(80, "go").stdout)
                self.assertIn("launch", self.run_on(86, "go").stdout)
                self.assertNotIn("launch", self.run_on(90, "go").stdout)

    def test_native_beside_another_vendor(self):
        with mock.patch.dict(os.environ, LD_LIBRARY_PATH=str(self.folder), MOCK_SM="86"):
            self.build("native", "--offload-arch=gfx90a")
        self.assertIn(b"amdgcn-amd-amdhsa", self.program.read_bytes())
        self.assertIn("launch", self.run_on(86, "go").stdout)
        self.assertNotIn("launch", self.run_on(80, "go").stdout)

    def test_repeated_launch(self):
        self.build("sm_90")
        done = self.run_on(90, "go")
        self.assertEqual(done.stderr, "")
        self.assertEqual(
            done.stdout.splitlines()[1:],
            [
                "launch 1200x128 after 0 allocations, 0 copies, 0 sleeps",
                "released with 0 allocations live",
            ],
        )
        done = self.run_on(90, "go", LIBOMPTARGET_CUDA_STREAM_BUSYWAIT="0")
        self.assertIn("0 copies, 1 sleeps", done.stdout)

    def test_grid_has_a_team_for_each_tile(self):
        self.build("sm_90", length=5 * 128 * 8)
        self.assertIn("launch 5x128 ", self.run_on(90, "go").stdout)

    def test_says_why_the_gpu_is_not_used(self):
        for arch in ("sm_90", "gfx90a"):
            self.build(arch)
            warning = (
                f"omptarget warning: the sm_80 GPU is not used, because the device code is for "
                f"{arch}; compile with --offload-arch=sm_80\n"
            )
            with self.subTest(arch):
                done = self.run_on(80, OMP_TARGET_OFFLOAD="default")
                self.assertEqual((done.returncode, done.stderr), (0, warning))
                done = self.run_on(80, "go")
                self.assertIn(warning, done.stderr)
                self.assertIn(f"Found 1 image(s): ({arch})", done.stderr)
                self.assertEqual(self.run_on(80, OMP_TARGET_OFFLOAD="disabled").stderr, "")

    def test_one_fitting_image_is_enough(self):
        self.build("sm_80,sm_90")
        done = self.run_on(90, "go")
        self.assertEqual((done.returncode, done.stderr), (0, ""))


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
