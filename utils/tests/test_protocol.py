"""The checker passes the reduction's synchronization, and reports the loss of any one step."""

import os
import re
import subprocess

from fork import compilers, devicecode
from fork.compilers import JIT, TARGETS
from support import PROJECT, TemporaryFolder

# Teams and threads for three warps, so that each barrier has work to keep apart in both folds.
GRID = """
int main(void) {
  int s[LENGTH] = {0};
#pragma omp target teams distribute parallel for reduction(+ : s) num_teams(SIZE) thread_limit(SIZE)
  for (int i = 0; i < 1000; ++i)
    add(s);
  return s[0] != 1000;
}
"""
# Without a barrier of the construct's own, only the reduction's keep the rounds apart.
REGION = """
int main(void) {
  int s[LENGTH] = {0};
#pragma omp target parallel num_threads(SIZE) map(s)
  for (int round = 0; round < 3; ++round) {
#pragma omp for reduction(+ : s) nowait
    for (int i = 0; i < 1000; ++i)
      add(s);
  }
  return s[0] != 3000;
}
"""
# In a team of one warp, the lanes read the original and pass no other barrier.
ONE_WARP = """
#pragma omp declare reduction(most : int : omp_out = omp_in > omp_out ? omp_in : omp_out) \\
    initializer(omp_priv = omp_orig)
int main(void) {
  int m = 5;
#pragma omp target teams distribute parallel for reduction(most : m) num_teams(N) thread_limit(8)
  for (int i = 0; i < 100; ++i)
    m = i > m ? i : m;
  return m != 99;
}
"""
# An array whose element is read for another takes the reduction's steps, and no atomics.
ADD = "static void add(int *s) { s[0] += 1 + s[LENGTH - 1] / 9999; }"
SMALL, LARGE = "-DLENGTH=1", "-DLENGTH=70"
HARDWARE_BARRIER = r"@llvm\.nvvm\.barrier0\(|@llvm\.amdgcn\.s\.barrier\("
WARP_BARRIER = r"@__kmpc_gpu_warp_barrier\("
DEVICE_FENCE = r'@llvm\.nvvm\.membar\.gl\(|fence syncscope\("agent"\)'


class Protocol(TemporaryFolder):
    seed = ""

    def check(self, program, lines):
        """Run the program with `lines` as its device code."""
        module = self.folder / "module.ll"
        module.write_text("\n".join(lines))
        variables = {
            "OMP_TARGET_OFFLOAD": "mandatory",
            "LIBOMPTARGET_VGPU": "1",
            "LIBOMPTARGET_VGPU_CHECK": "1",
            "LIBOMPTARGET_VGPU_SEED": self.seed,
            "LIBOMPTARGET_JIT_REPLACEMENT_MODULE": str(module),
        }
        return subprocess.run([program], env=os.environ | variables, capture_output=True, text=True)

    def assert_each_is_needed(self, arch, source, flags, steps):
        """`steps` has a pattern for each kind of instruction, and how many there must be."""
        file, program = self.folder / "program.c", self.folder / "program"
        file.write_text(source)
        size = 65 if arch.startswith("sm_") else 129
        compilers.ours(PROJECT).build(arch, [JIT, f"-DSIZE={size}", *flags, file], program)
        lines = devicecode.read_ir(PROJECT, program).splitlines()
        whole = self.check(program, lines)
        self.assertEqual((whole.returncode, whole.stderr), (0, ""))
        for pattern, count in steps.items():
            found = [n for n, line in enumerate(lines) if re.match(rf" .*(?:{pattern})", line)]
            self.assertEqual(len(found), count, pattern)
            for number in found:
                with self.subTest(arch=arch, flags=flags, without=lines[number], at=number):
                    mutant = self.check(program, lines[:number] + lines[number + 1 :])
                    self.assertIn("virtual GPU: data race", mutant.stderr)
                    self.assertNotEqual(mutant.returncode, 0)

    def test_optimized_kernel(self):
        for arch in TARGETS:
            steps = {HARDWARE_BARRIER: 3, DEVICE_FENCE: 2}
            self.assert_each_is_needed(arch, ADD + GRID, ["-O2", SMALL], steps)

    def test_large_items(self):
        for arch in TARGETS:
            steps = {r"@__kmpc_gpu_block_barrier\(": 5}
            self.assert_each_is_needed(arch, ADD + GRID, ["-O0", LARGE], steps)

    def test_parallel_region(self):
        for arch in TARGETS:
            for length in (SMALL, LARGE):
                steps = {r"@__kmpc_gpu_region_barrier\(": 2}
                self.assert_each_is_needed(arch, ADD + REGION, ["-O0", length], steps)

    def test_one_warp(self):
        for arch in TARGETS:
            self.assert_each_is_needed(arch, ONE_WARP, ["-O0", "-DN=1"], {WARP_BARRIER: 1})

    def test_teams_of_one_warp(self):
        # The checker remembers two readers. In turn, those are the two that are ordered anyway.
        self.seed = "1"
        for arch in TARGETS:
            self.assert_each_is_needed(arch, ONE_WARP, ["-O0", "-DN=3"], {WARP_BARRIER: 1})
