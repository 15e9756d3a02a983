"""./fork run."""

import os
import subprocess

from support import ROOT, TemporaryFolder


def run(*arguments):
    env = os.environ | {"LIBOMPTARGET_VGPU": "1"}
    command = [ROOT / "fork", "run", *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True)


class Run(TemporaryFolder):
    def test_example(self):
        for flags, arch in ([], "sm_90"), (["--offload-arch=gfx90a"], "gfx90a"):
            with self.subTest(arch):
                done = run(ROOT / "examples/dot.cpp", *flags)
                self.assertEqual((done.returncode, done.stdout.split()[-1:]), (0, ["PASS"]))
                self.assertIn(f"running on the virtual GPU ({arch})", done.stderr)

    def test_fortran_example(self):
        done = run(ROOT / "examples/dot.f90")
        self.assertEqual((done.returncode, done.stdout.split()[-1:]), (0, ["PASS"]), done.stderr)

    def test_flags_arguments_and_status_pass_through(self):
        source = self.folder / "my $(program).CPP"
        source.write_bytes(
            b"\xef\xbb\xbf#include <cstdio>\r\nint main(int, char **v) {\r\n  int s = 0;\r\n"
            b"#pragma omp target parallel for reduction(+ : s)\r\n"
            b"  for (int i = 0; i < N; ++i) s += 1;\r\n  std::puts(v[1]);\r\n  return s;\r\n}\r\n"
        )
        done = run(source, "-DN=42", "--", "a; b")
        self.assertEqual((done.returncode, done.stdout), (42, "a; b\n"), done.stderr)

    def test_wrong_files(self):
        (self.folder / "notes.txt").touch()
        (self.folder / "broken.c").write_text("int main(")
        for name, message in (
            ("absent.c", "is not a file"),
            ("notes.txt", "is not C, C++ or Fortran"),
            ("broken.c", "did not compile"),
        ):
            with self.subTest(name):
                done = run(self.folder / name)
                self.assertEqual(done.returncode, 1)
                self.assertIn(f"{name} {message}", done.stderr)
