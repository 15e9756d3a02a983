"""Properties of the code that a whole compile and link gives."""

import itertools
import json
import re
import subprocess
from collections import Counter

from fork import bench, compilers, devicecode
from fork.compilers import JIT, TARGETS
from support import PROJECT, TemporaryFolder

OURS = compilers.ours(PROJECT)
# A second kind of kernel in the file, which goes through the runtime's fork and join.
SEPARATE = """
double separate{0}(const double *x, long n) {{
  double s = 0;
#pragma omp target teams reduction(+ : s) map(to : x[0:n])
#pragma omp distribute parallel for reduction(+ : s)
  for (long i = 0; i < n; ++i)
    s += x[i] + {0};
  return s;
}}
"""
FORTRAN_DOT = PROJECT.root / "benchmarks/dot.f90"
C_DOT = """
double fortranDot(const double *x, const double *y, long n) {
  double s = 0;
#pragma omp target teams distribute parallel for reduction(+ : s) map(to : x[0:n], y[0:n])
  for (long i = 0; i < n; ++i)
    s += x[i] * y[i];
  return s;
}
"""
CALL_DOT = """
double fortranDot(const double *, const double *, long), x[1 << 18] = {3}, y[1 << 18] = {2};
int main(void) { return fortranDot(x, y, 1 << 18) != 6; }
"""


class GeneratedCode(TemporaryFolder):
    def count_dispatch(self, compiler, arch, level):
        source = bench.write_program(self.folder, 4)
        source.write_text(source.read_text() + "".join(map(SEPARATE.format, range(4))))
        compiler.build(arch, [level, JIT, source], self.folder / "program")
        return devicecode.count_dispatch(devicecode.read_ir(PROJECT, self.folder / "program"))

    def test_no_dispatch_chains(self):
        for arch, level in itertools.product(TARGETS, ("-O1", "-O2", "-O3", "-Os")):
            with self.subTest(arch=arch, level=level):
                self.assertEqual(self.count_dispatch(OURS, arch, level), 0)

    def test_stock_has_dispatch_chains(self):
        """Otherwise the test above might only show that the count is broken."""
        self.assertGreater(self.count_dispatch(compilers.stock(PROJECT), "gfx90a", "-O1"), 8)

    def test_kernel_is_the_same_beside_63_others(self):
        for arch in TARGETS if compilers.has_cuda(PROJECT) else TARGETS[1:]:
            used = []
            for count in (1, 64):
                program, source = self.folder / "program", bench.write_program(self.folder, count)
                log = OURS.build(arch, ["-O2", *devicecode.native_flags(arch), source], program)
                used.append(devicecode.read_resources(PROJECT, program, log, "sum0"))
            with self.subTest(arch):
                self.assertEqual(used[0], used[1])
                self.assertEqual(used[0].stack, 0)

    def test_full_occupancy_with_loads_in_flight(self):
        # 65,536 registers for 2,048 threads, and 512 for 8 waves.
        limits = {"sm_90": 32, "gfx90a": 64}
        for arch in TARGETS if compilers.has_cuda(PROJECT) else TARGETS[1:]:
            for case, (used, in_flight) in bench.read_cases(PROJECT, arch, self.folder).items():
                with self.subTest(arch=arch, case=case):
                    self.assertLessEqual(used.registers, limits[arch])
                    self.assertEqual(used.stack, 0)
                    self.assertGreaterEqual(in_flight, 32)

    def test_fortran_counts_are_those_of_c(self):
        source = self.folder / "dot.c"
        source.write_text(C_DOT)
        main, program = self.folder / "main.c", self.folder / "program"
        main.write_text(CALL_DOT)
        for arch in TARGETS:
            counts = []
            for compiler, file in (OURS, source), (compilers.flang(PROJECT), FORTRAN_DOT):
                kernel, stats = self.folder / "dot.o", self.folder / f"{arch}-{compiler.name}"
                compiler.build(arch, ["-O2", JIT, "-c", file], kernel)
                OURS.build(arch, ["-O2", JIT, main, kernel], program)
                env = {"LIBOMPTARGET_VGPU": "1", "LIBOMPTARGET_VGPU_STATS": str(stats)}
                subprocess.run(program, env=env | {"OMP_TARGET_OFFLOAD": "mandatory"}, check=True)
                # Each compiler has its own arithmetic around the loop.
                counts.append(json.loads(stats.read_text()) | {"kernel": "", "instructions": 0})
            with self.subTest(arch):
                self.assertEqual(counts[0], counts[1])

    def test_short_shuffles_use_dpp(self):
        program = self.folder / "program"
        OURS.build("gfx90a", ["-O2", JIT, bench.write_program(self.folder, 1)], program)
        calls = re.findall(
            r"call .*@llvm.amdgcn.(update.dpp|ds.bpermute)", devicecode.read_ir(PROJECT, program)
        )
        # Two words, in two folds: distances 32 and 16, and then 8, 4, 2 and 1.
        self.assertEqual(Counter(calls), {"ds.bpermute": 8, "update.dpp": 16})
