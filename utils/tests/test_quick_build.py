"""What the quick build compiles, what it refuses, and what it leaves alone."""

import dataclasses
import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from fork import debian, quick
from fork.process import ForkError, capture, write_if_changed
from fork.project import Project
from fork.quick import cmakelists, options
from fork.quick.changes import OPTIONS, find_changes
from fork.quick.graph import WITHOUT_FORTRAN
from support import PROJECT, SmallFork


class Changes(SmallFork):
    def setUp(self):
        super().setUp()
        self.checkout()

    def sources(self):
        return find_changes(Project.load(self.root)).sources

    def test_edited_source(self):
        self.edit("llvm/lib/IR/Big.cpp", "line 1\n", "first\n")
        self.assertEqual(self.sources(), ["llvm/lib/IR/Big.cpp"])

    def test_header_recompiles_what_includes_it(self):
        self.edit("llvm/include/llvm/IR/Narrow.h", "int", "long")
        self.assertEqual(self.sources(), ["llvm/lib/IR/User.cpp"])

    def test_only_new_sources_get_assertions(self):
        edited, new = "llvm/lib/IR/Big.cpp", "llvm/lib/IR/New.cpp"
        self.edit(edited, "line 1\n", "first\n")
        (self.tree / new).touch()
        project = Project.load(self.root)
        self.assertFalse(find_changes(project).with_assertions)
        checked = find_changes(project, assertions=True).with_assertions
        self.assertEqual(checked & {edited, new}, {new})

    def test_widely_included_header_is_refused(self):
        self.edit("llvm/include/llvm/IR/Wide.h", "int", "long")
        self.assertRaisesRegex(ForkError, r"Wide\.h: more than 40 prebuilt files", self.sources)

    def test_table_is_refused(self):
        self.edit("llvm/include/llvm/IR/Table.td", "X", "Y")
        self.assertRaisesRegex(ForkError, r"Table\.td: it changes generated headers", self.sources)

    def test_deletion_is_refused(self):
        (self.tree / "llvm/lib/IR/Big.cpp").unlink()
        self.assertRaisesRegex(ForkError, r"Big\.cpp: .* deleted file", self.sources)

    def test_new_source_must_be_in_a_library(self):
        library = cmakelists.library_of(self.tree, "llvm/lib/IR/Big.cpp")
        self.assertEqual(library.archive, "libLLVMCore.a")
        with self.assertRaisesRegex(ForkError, "is in no library"):
            cmakelists.library_of(self.tree, "llvm/lib/IR/New.cpp")


class System(unittest.TestCase):
    def test_missing_package_is_named(self):
        with (
            mock.patch.object(os, "geteuid", return_value=1000),
            mock.patch("shutil.which", lambda name: name != "sudo"),
            self.assertRaisesRegex(ForkError, "as root, run: apt-get install no-such-package$"),
        ):
            debian.install(["git", "no-such-package"])

    def test_path_that_llvm_cannot_build_in_is_refused(self):
        with self.assertRaisesRegex(ForkError, "a path with ' ' in it"):
            quick.check_location(dataclasses.replace(PROJECT, root=Path("/my projects/fork")))

    def test_stock_stays_stock(self):
        packages = [f"{name}{PROJECT.major}" for name in ("clang-", "libllvm", "libclang-cpp")]
        # Small installations leave out the documentation.
        changed = capture(["dpkg", "--verify", *packages], ok=(0, 1)).decode().splitlines()
        self.assertEqual([line for line in changed if "/usr/share/" not in line], [])

    def test_c_does_not_wait_for_flang(self):
        ninja = ["ninja", "-C", PROJECT.build / "quick", "-t", "inputs", WITHOUT_FORTRAN]
        inputs = capture(ninja).decode()
        self.assertIn("/objects/clang/", inputs)
        self.assertNotRegex(inputs, "/objects/(flang|mlir)/")

    def test_only_flang_may_gain_options(self):
        with tempfile.TemporaryDirectory() as name:
            project = dataclasses.replace(PROJECT, root=Path(name))
            table = (PROJECT.tree / OPTIONS).read_bytes() + b'def novel : Flag<["-"], "novel">;'
            write_if_changed(project.tree / OPTIONS, table)
            with self.assertRaisesRegex(ForkError, "more than let flang accept an option"):
                options.write_table(project, project.build)

    def test_tools_load_the_toolchain_libraries(self):
        for tool in ("clang", "flang", "ld.lld", "opt", "llc", "mlir-translate"):
            with self.subTest(tool):
                path = PROJECT.toolchain / "bin" / tool
                capture([path, "--version"])
                libraries = capture(["ldd", path.resolve()]).decode()
                self.assertRegex(libraries, rf"libLLVM\S* => {PROJECT.toolchain}/")
