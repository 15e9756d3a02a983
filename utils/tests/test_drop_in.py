"""The toolchain under the build tools that projects already use."""

import os
import shutil
import subprocess

from fork import debian
from support import PROJECT, ROOT, TemporaryFolder

BIN = PROJECT.toolchain / "bin"
EXAMPLES = ROOT / "examples"
FLAGS = ["-fopenmp", "--offload-arch=sm_90,gfx90a", "-fopenmp-target-jit"]
VIRTUAL = ["-DWARPFOLD_OFFLOAD_ARCH=GFX90A", "-DWARPFOLD_VIRTUAL_GPU=ON"]


class DropIn(TemporaryFolder):
    def output(self, *command, status=0, **variables):
        env = os.environ | {"OMP_TARGET_OFFLOAD": "mandatory", "LIBOMPTARGET_VGPU": "1"} | variables
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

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

    def test_make_and_ccache(self):
        debian.install(["ccache", "make"])
        shutil.copy(EXAMPLES / "dot.c", self.folder)
        (self.folder / "Makefile").write_text("dot: dot.o\n")
        flags = " ".join(FLAGS)
        make = ["make", "-B", f"CC=ccache {BIN}/clang", f"CFLAGS=-MD {flags}", f"LDFLAGS={flags}"]
        cache = {"CCACHE_DIR": str(self.folder / "cache"), "CCACHE_DEPEND": "1"}
        self.output(*make, **cache)
        self.output(*make, **cache)
        self.assertIn("direct_cache_hit\t1", self.output("ccache", "--print-stats", **cache))
        self.assert_offloads("./dot")

        # The host's preprocessor never sees this edit.
        for line, status in ("", 0), ("#error edited", 2):
            text = f"#ifdef __AMDGCN__\n{line}\n#endif\nint main(void) {{ return 0; }}\n"
            (self.folder / "dot.c").write_text(text)
            self.output(*make, status=status, **cache)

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
