"""Programs on the virtual GPU under gdb, and with AddressSanitizer."""

from fork import compilers, debian
from support import PROJECT, ROOT, Commands

SOURCE = ROOT / "utils/tests/inputs/debugged.c"


def place(comment):
    lines = SOURCE.read_text().splitlines()
    return f"{SOURCE.name}:{next(n for n, line in enumerate(lines, 1) if comment in line)}"


class Debugging(Commands):
    def build(self, arch, *flags):
        compilers.ours(PROJECT).build(arch, [compilers.JIT, *flags, SOURCE], self.folder / "a.out")

    def debug(self, *commands):
        debian.install(["gdb"])
        script = (f"--eval-command={command}" for command in commands)
        return self.output("gdb", "-nx", "--batch", *script, "./a.out", DEBUGINFOD_URLS="")

    def test_gdb_shows_variables(self):
        for arch in compilers.TARGETS:
            with self.subTest(arch):
                self.build(arch, "-g")
                log = self.debug(
                    f"break {place('In the kernel')} if I == 133",
                    "run",
                    'printf "team %d, thread %d\\n", vgpu_team, vgpu_thread',
                    "print P",
                    "print Values[I + 1]",
                    f"tbreak {place('In the function')}",
                    "continue",
                    "print Weight + P.X",
                    "backtrace 2",
                    "delete",
                    "continue",
                )
                self.assertIn("team 2, thread 5\n$1 = {X = 133, Y = 133.5}\n$2 = 134.5\n", log)
                self.assertRegex(log, rf"\$3 = 533.5\n#0 .*weigh .*\n#1 .*{place('In the kernel')}")
                self.assertIn("Sum is 130944\n", log)

    def test_gdb_stops_in_optimized_code(self):
        for arch in compilers.TARGETS:
            with self.subTest(arch):
                self.build(arch, "-g", "-O2")
                log = self.debug(
                    f"break {place('In the function')} -force-condition if vgpu_thread == 9",
                    "run",
                    "print vgpu_thread",
                )
                self.assertRegex(log, rf"weigh .*{place('In the function')}\n.*\n\$1 = 9\n")

    def test_address_sanitizer_finds_no_leak(self):
        for arch in compilers.TARGETS:
            self.build(arch, "-O2", "-fsanitize=address")
            for check in "0", "1":
                with self.subTest(arch=arch, check=check):
                    log = self.output("./a.out", LIBOMPTARGET_VGPU_CHECK=check)
                    self.assertEqual(log, "Sum is 130944\n")
