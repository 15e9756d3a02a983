"""What the tests share: the real project, and small stand-ins for LLVM."""

import contextlib
import hashlib
import io
import os
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

from fork.cli import main
from fork.git import Git
from fork.project import Project

ROOT = Path(__file__).resolve().parents[2]
PROJECT = Project.load(ROOT)

LINES = "".join(f"line {number}\n" for number in range(1, 31))
UPSTREAM = {
    "cmake/Modules/LLVMVersion.cmake": "set(LLVM_VERSION_MAJOR 19)\nset(LLVM_VERSION_MINOR 1)\n"
    "set(LLVM_VERSION_PATCH 7)\n",
    "llvm/lib/IR/Big.cpp": LINES,
    "llvm/lib/IR/Windows.txt": "one\r\ntwo\r\n",
    "llvm/lib/IR/CMakeLists.txt": "add_llvm_component_library(LLVMCore\n  Big.cpp\n  )\n",
    "llvm/include/llvm/IR/Narrow.h": "int narrow();\n",
    "llvm/include/llvm/IR/Wide.h": "int wide();\n",
    "llvm/include/llvm/IR/Indirect.h": '#include "llvm/IR/Narrow.h"\n',
    "llvm/include/llvm/IR/Table.td": "def X;\n",
    "llvm/lib/IR/User.cpp": '#include "llvm/IR/Indirect.h"\n',
    **{f"llvm/lib/IR/Many{n}.cpp": '#include "llvm/IR/Wide.h"\n' for n in range(50)},
}


class TemporaryFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="fork test "))
        self.addCleanup(shutil.rmtree, self.folder)


class Commands(TemporaryFolder):
    """Runs programs in that folder, on the virtual GPU."""

    def output(self, *command, status=0, **variables):
        env = os.environ | {"OMP_TARGET_OFFLOAD": "mandatory", "LIBOMPTARGET_VGPU": "1"} | variables
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr


class SmallFork(TemporaryFolder):
    """A repository with an empty series, whose upstream is a tarball of a few files."""

    def setUp(self):
        super().setUp()
        self.tarball = self.folder / "llvm.tar.gz"
        with tarfile.open(self.tarball, "w:gz") as archive:
            for path, text in UPSTREAM.items():
                member = tarfile.TarInfo(f"llvm-19/{path}")
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text.encode()))
        checksum = hashlib.sha256(self.tarball.read_bytes()).hexdigest()
        self.root = self.folder / "repository"
        (self.root / "patches").mkdir(parents=True)
        (self.root / "patches/series").touch()
        (self.root / "base.toml").write_text(f'version = "19.1.7"\nsha256 = ["{checksum}"]\n')
        self.tree = self.root / "llvm-project"
        self.git = Git(self.tree)

    def fork(self, *arguments, status=0):
        """Run ./fork, check its exit status, and return all that it printed."""
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            got = main(str(self.root), [str(argument) for argument in arguments])
        self.assertEqual(got, status, output.getvalue())
        return output.getvalue()

    def checkout(self):
        self.fork("checkout", "--source", self.tarball)

    def edit(self, path, old, new):
        file = self.tree / path
        self.assertIn(old.encode(), file.read_bytes())
        file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))

    def commit(self, topic):
        self.git("add", "--all")
        self.git("commit", "-m", f"Change {topic}\n\nThe reason.\n\nTopic: {topic}")
