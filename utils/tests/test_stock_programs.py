"""What stock LLVM built keeps working, and shows its own faults on the virtual GPU."""

from fork import compilers
from fork.compilers import JIT, TARGETS
from fork.process import ForkError
from support import PROJECT, TemporaryFolder

SUMS = """
long NAME(int n) {
  long s = 0;
#pragma omp target teams distribute parallel for reduction(+ : s) num_teams(1100) thread_limit(64)
  for (int i = 0; i < n; ++i)
    s += i;
#pragma omp target teams distribute reduction(+ : s) num_teams(3)
  for (int row = 0; row < 5; ++row) {
#pragma omp parallel for reduction(+ : s)
    for (int i = 0; i < n; ++i)
      s += 1;
  }
  return s;
}
"""
ATOMIC_SUM = """
long first(int n) {
  long s = 0;
#pragma omp target teams distribute parallel for map(s)
  for (int i = 0; i < n; ++i)
#pragma omp atomic
    s += i;
  return s;
}
"""
MAIN = """
#include <stdio.h>
long first(int), second(int);
int main(void) { printf("%ld %ld", first(1000), second(2000)); }
"""
# Stock drops a shuffled value of two bytes, and so sees only the first lane of each warp.
HALF = """
#include <stdio.h>
int main(void) {
  _Float16 top = 0;
#pragma omp target teams distribute parallel for reduction(max : top)
  for (int i = 0; i < 50; ++i)
    top = i > top ? i : top;
  printf("%d", (int)top);
}
"""


class StockPrograms(TemporaryFolder):
    def setUp(self):
        super().setUp()
        self.stock, self.ours = compilers.stock(PROJECT), compilers.ours(PROJECT)

    def compile(self, compiler, arch, name, text, *flags):
        source = self.folder / f"{name}.c"
        source.write_text(text)
        compiler.build(arch, ["-c", JIT, *flags, source], source.with_suffix(".o"))
        return source.with_suffix(".o")

    def link_and_run(self, compiler, arch, *arguments):
        compiler.build(arch, [JIT, *arguments], self.folder / "program")
        return compilers.run_on_virtual_gpu(PROJECT, self.folder / "program")[0]

    def check_sums(self, level):
        for arch in TARGETS:
            with self.subTest(arch):
                objects = [
                    self.compile(self.stock, arch, "first", SUMS, "-DNAME=first", level),
                    self.compile(self.stock, arch, "second", SUMS, "-DNAME=second", level),
                    self.compile(self.stock, arch, "main", MAIN),
                ]
                output = self.link_and_run(self.stock, arch, level, *objects)
                self.assertEqual(output, "504500 2009000")

    def test_optimized_program_runs(self):
        self.check_sums("-O2")

    def test_unoptimized_program_runs(self):
        self.check_sums("-O0")

    def test_object_without_a_reduction_links_with_ours(self):
        for arch in TARGETS:
            with self.subTest(arch):
                objects = [
                    self.compile(self.stock, arch, "first", ATOMIC_SUM, "-O2"),
                    self.compile(self.ours, arch, "second", SUMS, "-DNAME=second", "-O2"),
                    self.compile(self.ours, arch, "main", MAIN),
                ]
                output = self.link_and_run(self.ours, arch, "-O2", *objects)
                self.assertEqual(output, "499500 2009000")

    def test_object_with_a_reduction_must_be_recompiled(self):
        advice = r"device code of '[^']*old\.o' calls '__kmpc_nvptx_.*recompile that file"
        for arch in TARGETS:
            old = self.compile(self.stock, arch, "old", HALF, "-O2")
            for flags in ([JIT], ["-fno-offload-lto"], []):
                with self.subTest(arch, flags=flags), self.assertRaisesRegex(ForkError, advice):
                    self.ours.build(arch, [*flags, old], self.folder / "program")

    def test_stock_fault_shows(self):
        for arch in TARGETS:
            results = [
                self.link_and_run(compiler, arch, self.compile(compiler, arch, "half", HALF, "-O2"))
                for compiler in (self.stock, self.ours)
            ]
            with self.subTest(arch):
                self.assertNotEqual(results[0], "49")
                self.assertEqual(results[1], "49")
