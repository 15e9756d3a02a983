"""The toolchain under the build tools that projects already use."""

import os
import re

from fork import debian
from support import PROJECT, ROOT, Commands

BIN = PROJECT.toolchain / "bin"
EXAMPLES = ROOT / "examples"
FLAGS = ["-fopenmp", "--offload-arch=sm_90,gfx90a", "-fopenmp-target-jit"]
VIRTUAL = ["-DWARPFOLD_OFFLOAD_ARCH=GFX90A", "-DWARPFOLD_VIRTUAL_GPU=ON"]


class DropIn(Commands):
    def assert_offloads(self, *command, launches=1):
        statistics = self.folder / "launches.json"
        statistics.unlink(missing_ok=True)
        output = self.output(*command, LIBOMPTARGET_VGPU_STATS=str(statistics))
        self.assertEqual(output.count("PASS"), launches, output)
        self.assertEqual(len(statistics.read_text().splitlines()), launches)

    def test_version(self):
        for tool, name in ("clang", "clang"), ("flang", "flang-new"):
            line = self.output(BIN / tool, "--version").splitlines()[0]
            self.assertEqual(line, f"Warpfold {name} version 19.1.7 ({PROJECT.revision})")

    def test_cmake_toolchain_file(self):
        file = PROJECT.toolchain / "lib/cmake/Warpfold/toolchain.cmake"
        self.output("cmake", "-GNinja", "--toolchain", file, *VIRTUAL, EXAMPLES)
        self.output("ninja")
        for language in ("c", "cxx", "fortran"):
            self.assert_offloads(f"./dot-{language}")

    def test_fortran_solver_under_the_checker(self):
        file = PROJECT.toolchain / "lib/cmake/Warpfold/toolchain.cmake"
        for arch in ("sm_90", "gfx90a"):
            with self.subTest(arch):
                options = [f"-DWARPFOLD_OFFLOAD_ARCH={arch}", "-DWARPFOLD_VIRTUAL_GPU=ON"]
                options += ["-DCMAKE_BUILD_TYPE=Release", f"-B{arch}"]
                self.output("cmake", "-GNinja", "--toolchain", file, *options, EXAMPLES / "heat")
                self.output("ninja", "-C", arch)
                self.assertIn("PASS", self.output(f"{arch}/heat", LIBOMPTARGET_VGPU_CHECK="1"))

    def test_cmake_package_refuses_another_compiler(self):
        (self.folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.24)\nproject(P C)\nfind_package(Warpfold REQUIRED)\n"
        )
        debian.install(["gcc"])
        configure = ["cmake", "-GNinja", f"-DCMAKE_PREFIX_PATH={PROJECT.toolchain}", "-Bgcc"]
        self.assertIn("is not Warpfold's", self.output(*configure, status=1, CC="gcc"))

    def write_program(self, device_value, header_value, host_value):
        """A program that prints three values, of which the host's compiler sees only the last."""
        files = {
            "main.c": "#include <stdio.h>\n"
            '#ifdef __AMDGCN__\n#include "device only.h"\n'
            f"enum {{ Own = {device_value}, Host }};\n"
            '#else\n#include "host.h"\nenum { Own, Included };\n#endif\n'
            "int main(void) {\n  int X;\n#pragma omp target map(from : X)\n"
            '  X = 10 * Own + Included;\n  printf("%d%d", X, Host);\n}\n',
            "device only.h": f"enum {{ Included = {header_value} }};\n",
            "host.h": f"enum {{ Host = {host_value} }};\n",
        }
        for name, text in files.items():
            file = self.folder / name
            if not file.exists() or file.read_text() != text:
                file.write_text(text)

    def test_builds_are_never_stale(self):
        debian.install(["ccache", "make"])
        flags = "-fopenmp --offload-arch=gfx90a -fopenmp-target-jit"
        (self.folder / "Makefile").write_text(
            f"CC = {BIN}/clang\nCFLAGS = -MMD -MP {flags}\nLDFLAGS = {flags}\n"
            "main: main.o\n-include main.d\n"
        )
        (self.folder / "build.ninja").write_text(
            f"rule cc\n  command = ccache {BIN}/clang {flags} -MD -MF $out.d -c $in -o $out\n"
            "  depfile = $out.d\n  deps = gcc\n"
            f"rule link\n  command = {BIN}/clang {flags} $in -o $out\n"
            "build ninja.o: cc main.c\nbuild by-ninja: link ninja.o\n"
        )
        # Without this, ccache would not trust files so new, and never try its direct mode.
        cache = {"CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime"}
        direct = cache | {"CCACHE_DIR": str(self.folder / "direct")}
        depend = cache | {"CCACHE_DIR": str(self.folder / "depend"), "CCACHE_DEPEND": "1"}
        compile_cached = ["ccache", BIN / "clang", *flags.split(), "-c", "main.c", "-o", "cached.o"]
        for values in "111", "211", "221", "222":
            self.write_program(*values)
            self.output("make")
            self.output("ninja", **depend)
            for _ in range(2):
                self.output(*compile_cached, **direct)
            self.output(BIN / "clang", *flags.split(), "cached.o", "-o", "cached")
            for program in "./main", "./by-ninja", "./cached":
                self.assertEqual(self.output(program), values, program)
        self.assertIn("direct_cache_hit\t4", self.output("ccache", "--print-stats", **direct))

    def test_machine_code_loads_only_the_runtimes(self):
        self.output(BIN / "clang", "-fopenmp", "--offload-arch=gfx90a", EXAMPLES / "dot.c")
        settings = {"LIBOMPTARGET_VGPU": "0", "OMP_TARGET_OFFLOAD": "default", "LD_DEBUG": "libs"}
        loaded = re.findall(r"calling init: .*/(lib[^/]*?)\.so", self.output("./a.out", **settings))
        system = {"libc", "libm", "libgcc_s", "libstdc++"}
        self.assertEqual(set(loaded) - system, {"libomp", "libomptarget"})

    def test_mpi(self):
        debian.install(["libopenmpi-dev", "openmpi-bin"])
        self.output("mpicc.openmpi", *FLAGS, EXAMPLES / "mpi_sum.c", OMPI_CC=str(BIN / "clang"))
        fortran = {"OMPI_FC": str(BIN / "flang")}
        self.output("mpifort.openmpi", "-c", EXAMPLES / "mpi.f90", **fortran)
        sources = [EXAMPLES / "mpi_sum.f90", "mpi.o"]
        warnings = self.output("mpifort.openmpi", *FLAGS, *sources, "-o", "fortran", **fortran)
        self.assertEqual(warnings, "")
        local = ["--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "plm", "isolated"]
        root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
        launch = ["mpirun.openmpi", *local, *root, "--oversubscribe", "-n", "2"]
        for program in "./a.out", "./fortran":
            self.assert_offloads(*launch, program, launches=2)
