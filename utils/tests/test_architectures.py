"""AMD's chips and its device libraries. NVIDIA's are in test_cuda.py."""

import os
import re
import subprocess
from unittest import mock

from fork import compilers
from fork.compilers import JIT
from support import PROJECT, ROOT, TemporaryFolder

OURS = compilers.ours(PROJECT)
DOT = ROOT / "examples/dot.c"
# A reduction, the clock, the heap and the math library: all that differs between chips.
SOURCE = """
#include <math.h>
#include <omp.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  double s = 0;
#pragma omp target teams distribute parallel for reduction(+ : s)
  for (int i = 0; i < 1000; ++i) {
    void *volatile block = malloc(8);
    s += cos(i * (argc - 1)) + (omp_get_wtime() < 0);
    free(block);
  }
  return s != 1000;
}
"""


class Chips(TemporaryFolder):
    def setUp(self):
        super().setUp()
        self.program, self.source = self.folder / "program", self.folder / "source.c"
        self.source.write_text(SOURCE)

    def test_one_of_each_family_links(self):
        chips = ("gfx700", "gfx906", "gfx940", "gfx1101", "gfx1201")
        log = OURS.build(",".join(chips), ["-O2", self.source, "-lm"], self.program)
        self.assertEqual(log, "")
        found = re.findall(rb"amdgcn-amd-amdhsa--(gfx\w+)", self.program.read_bytes())
        self.assertEqual({name.decode() for name in found}, set(chips))

    def test_one_runtime_serves_any_wave(self):
        for chip, *flags in (["gfx700"], ["gfx1201"], ["gfx1101", "-mwavefrontsize64"]):
            with self.subTest(chip):
                OURS.build(chip, ["-O2", JIT, *flags, self.source, "-lm"], self.program)
                compilers.run_on_virtual_gpu(PROJECT, self.program)

    def test_every_chip_has_its_device_library(self):
        listing = subprocess.run(
            [OURS.driver, "--target=amdgcn", "--print-supported-cpus"],
            capture_output=True,
            text=True,
        )
        chips = re.findall(r"\sgfx(\w+)$", listing.stdout + listing.stderr, re.MULTILINE)
        self.assertIn("1201", chips)
        for chip in chips:
            self.assertTrue((PROJECT.rocm_libraries / f"oclc_isa_version_{chip}.bc").exists(), chip)


class InstalledRocm(TemporaryFolder):
    def test_its_device_libraries_are_not_used(self):
        folder = self.folder / "amdgcn/bitcode"
        folder.mkdir(parents=True)
        for library in PROJECT.rocm_libraries.iterdir():
            (folder / library.name).write_text("bitcode of a later LLVM")
        with mock.patch.dict(os.environ, ROCM_PATH=str(self.folder)):
            self.assertEqual(OURS.build("gfx90a", ["-c", DOT], self.folder / "dot.o"), "")
