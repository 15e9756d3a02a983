"""Links by the real back ends, which the virtual GPU does not test."""

import re
import unittest

from fork import compilers
from fork.compilers import TARGETS
from fork.process import capture
from support import PROJECT, TemporaryFolder

TESTS = PROJECT.tree / "offload/test/linking"
OURS = compilers.ours(PROJECT)
CXX = "--driver-mode=g++"
needs_cuda = unittest.skipUnless(compilers.has_cuda(PROJECT), "needs the CUDA toolkit")


class Levels(TemporaryFolder):
    def link(self, arch, *choices):
        for flags in choices:
            with self.subTest(flags):
                arguments = [CXX, *flags.split(), TESTS / "levels.cpp"]
                self.assertEqual(OURS.build(arch, arguments, self.folder / "program"), "")

    def test_amdgcn(self):
        self.link("gfx90a", "-O0", "-O0 -g", "-O1 -g", "-O2 -g", "-O3", "-Os", "-Oz")

    @needs_cuda
    def test_nvptx(self):
        self.link("sm_90", "-g", "-O1", "-O3 -g")

    @needs_cuda
    def test_nvptx_without_lto(self):
        self.link("sm_90", *(f"-fno-offload-lto {flags}" for flags in ("-O0 -g", "-O2 -g", "-Oz")))

    def test_fortran(self):
        for arch in TARGETS if compilers.has_cuda(PROJECT) else TARGETS[1:]:
            for name, level in ("math", "-O0"), ("arrays", "-O2"):
                with self.subTest(arch=arch, name=name):
                    arguments = [level, "-g", TESTS.parent / f"fortran/{name}.f90"]
                    log = compilers.flang(PROJECT).build(arch, arguments, self.folder / "program")
                    self.assertEqual(log, "")

    def test_forms_of_reduction(self):
        for arch in TARGETS if compilers.has_cuda(PROJECT) else TARGETS[1:]:
            for name in ("array_updates", "odd_types", "scans", "tasks"):
                with self.subTest(arch=arch, name=name):
                    source = TESTS.parent / f"reduction/{name}.cpp"
                    OURS.build(arch, [CXX, source], self.folder / "program")


@needs_cuda
class KernelInTwoCubins(TemporaryFolder):
    def parts(self, *objects):
        """The size of a generic kernel in the linked program, and its configuration."""
        OURS.build("sm_90", [CXX, "-shared", *objects], self.folder / "library")
        tools, cubin = PROJECT.toolchain / "bin", self.folder / "cubin"
        data = (self.folder / "library").read_bytes()
        cubin.write_bytes(data[re.search(rb"\x7fELF.{14}\xbe\0", data, re.DOTALL).start() :])
        listing = capture([tools / "llvm-readelf", "-SsW", cubin]).decode()
        size = re.search(r"(\d+) FUNC .*lastRowi_l\d+$", listing, re.MULTILINE)[1]
        offset = re.search(r"(\w{16}) .*lastRowi_l\d+_kernel_environment$", listing, re.MULTILINE)
        section = re.search(r" \.nv\.global\.init +\w+ +\w+ (\w+)", listing)
        return size, cubin.read_bytes()[int(section[1], 16) + int(offset[1], 16) :][:3]

    def test_code_keeps_its_environment(self):
        objects = []
        for unit, level in (("plain", "-O0"), ("fast", "-O2")):
            objects.append(self.folder / f"{unit}.o")
            source = TESTS / "kernel_in_two_units.cpp"
            OURS.build("sm_90", ["-c", "-fPIC", level, f"-DUNIT={unit}", source], objects[-1])
        alone = [self.parts(file) for file in objects]
        self.assertNotEqual(alone[0][1], alone[1][1])
        self.assertEqual(self.parts(*objects), alone[0])
        self.assertEqual(self.parts(*reversed(objects)), alone[1])
