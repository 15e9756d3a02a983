"""The package's folder, away from the checkout and under glibc 2.28."""

import re

from fork import cluster, debian, package
from support import PROJECT, ROOT, Commands

JIT = ["-O2", "-fopenmp", "--offload-arch=sm_90", "-fopenmp-target-jit"]


class Package(Commands):
    def test_on_a_cluster(self):
        top = self.folder / "warpfold"
        package.stage(PROJECT, top)
        with self.subTest("module"):
            debian.install(["environment-modules"])
            (self.folder / "modules/warpfold").mkdir(parents=True)
            file = top / "share/modulefiles/warpfold" / PROJECT.version
            (self.folder / "modules/warpfold/site").symlink_to(file)
            script = ". /usr/share/modules/init/sh && module load warpfold && command -v flang"
            for path in (file.parents[1], self.folder / "modules"):
                found = self.output("sh", "-c", script, MODULEPATH=str(path))
                self.assertEqual(found, f"{top}/bin/flang\n")

        # The loader takes only the sysroot's libraries, and those of the program's run path.
        root = cluster.sysroot(PROJECT)
        (self.folder / "libgcc_s.so.1").symlink_to(root.parent / "lib/libgcc_s.so.1")
        loader = [root / "lib64/ld-2.28.so", "--inhibit-cache"]
        loader += ["--library-path", f"{root}/lib64:{self.folder}"]
        for compiler, source, extra in (
            ("clang", "dot.c", []),
            ("clang++", "dot.cpp", ["-static-libstdc++"]),
            ("flang", "dot.f90", []),
        ):
            with self.subTest(source):
                flags = [*JIT, *cluster.flags(PROJECT), *extra]
                self.output(top / "bin" / compiler, *flags, ROOT / "examples" / source)
                log = self.output(*loader, "./a.out", LD_DEBUG="libs", LIBOMPTARGET_VGPU_CHECK="1")
                self.assertIn("PASS", log)
                loaded = re.findall(r"calling init: (.*)", log)
                self.assertIn(f"{top}/lib/libomptarget.vgpu.so", loaded)
                ours = (str(self.folder), str(root))
                self.assertEqual([path for path in loaded if not path.startswith(ours)], [])
