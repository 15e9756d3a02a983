"""Reproducible sums from outside: their cost, their example, and the flag's reach."""

import unittest

from fork import compilers, solver, sums
from fork.compilers import JIT, REPRODUCIBLE
from support import PROJECT, ROOT, Commands

# The terms are all zero unless a product is fused with the subtraction.
CONTRACTED = """
double f = 1 + 0x1p-30;
int main(void) {
  double s = 0, t = 0, x = f;
#pragma omp target teams distribute parallel for reduction(+ : s)
  for (int i = 0; i < 99; ++i) s += x * x - (1 + 0x1p-29);
#pragma omp parallel for reduction(+ : t)
  for (int i = 0; i < 99; ++i) t += x * x - (1 + 0x1p-29);
  return s != 0 || t != 0;
}
"""


class Sums(Commands):
    def test_instructions(self):
        costs = sums.count(PROJECT, REPRODUCIBLE, self.folder / "sums")
        for kernel in ("sumDoubles", "sumFloats"):
            with self.subTest(kernel):
                self.assertLessEqual(costs[kernel].instructions, 30)
                self.assertGreaterEqual(costs[kernel].access_bytes, 15)

    def test_machine_code_has_wide_loads_and_no_stack(self):
        for arch in solver.readable_targets(PROJECT):
            code = sums.read_machine_code(PROJECT, arch, self.folder)
            with self.subTest(arch):
                self.assertEqual(code["sumDoubles"].bytes_in_flight, 64)
                for kernel in ("sumDoubles", "sumFloats", "dot", "sumComplex"):
                    self.assertEqual(code[kernel].stack, 0)

    def test_example_needs_the_flag_only_to_compile(self):
        def run(*flags):
            ours, source = compilers.ours(PROJECT), ROOT / "examples/same_bits.c"
            ours.build("sm_90", ["-O2", JIT, "-c", *flags, source], self.folder / "example.o")
            ours.build("sm_90", ["-O2", JIT, self.folder / "example.o"], self.folder / "example")
            return self.output("./example", LIBOMPTARGET_VGPU_PTX="1")

        self.assertIn("different", run())
        self.assertEqual(run(*REPRODUCIBLE).count(" 0.69314218058494526\n"), 2)

    @unittest.skipUnless(compilers.has_cuda(PROJECT), "needs the CUDA toolkit")
    def test_no_back_end_fuses_a_term(self):
        (self.folder / "terms.c").write_text(CONTRACTED)
        clang = [compilers.ours(PROJECT).driver, "-fopenmp", "--offload-arch=sm_90", "-O3"]
        clang += ["-ffp-contract=fast", *REPRODUCIBLE, "terms.c"]
        self.output(*clang, JIT)
        self.output("./a.out", LIBOMPTARGET_VGPU_PTX="1")
        # ptxas fuses a multiplication unless it names its rounding.
        ptx = self.output(*clang, "-fno-offload-lto", "--offload-device-only", "-S", "-o", "-")
        self.assertRegex(ptx, r"mul\.rn\.f64\s+%fd\d+, (%fd\d+), \1;")
        self.assertNotRegex(ptx, r"(mul|add|sub)\.f64")
        host = self.output(*clang, "-Xarch_host", "-mfma", "--offload-host-only", "-S", "-o", "-")
        self.assertRegex(host, r"vmulsd\s+(%xmm\d+), \1,")
