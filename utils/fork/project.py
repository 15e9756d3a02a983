"""Where things are, and which LLVM release the fork is based on."""

import fcntl
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .process import Command, capture, say

VENDOR = "Warpfold"


@dataclass(frozen=True)
class Project:
    root: Path
    version: str
    checksums: tuple[str, ...]

    @staticmethod
    def load(root: Path) -> "Project":
        base = tomllib.loads((root / "base.toml").read_text(encoding="utf-8-sig"))
        return Project(root, base["version"], tuple(base["sha256"]))

    @property
    def major(self) -> str:
        return self.version.split(".")[0]

    @property
    def soversion(self) -> str:
        return self.version.rpartition(".")[0]

    @property
    def revision(self) -> str:
        """The repository's commit. A copy that was not made by git has none."""
        command: Command = [
            "git",
            "--git-dir",
            self.root / ".git",
            "rev-parse",
            "--short=12",
            "HEAD",
        ]
        return capture(command, ok=(0, 128)).decode().strip() or "unknown"

    @property
    def tree(self) -> Path:
        """The monorepo checkout."""
        return self.root / "llvm-project"

    @property
    def build(self) -> Path:
        return self.root / "build"

    @property
    def toolchain(self) -> Path:
        return self.build / "toolchain"

    @property
    def rocm_libraries(self) -> Path:
        return self.toolchain / f"lib/clang/{self.major}/lib/amdgcn/bitcode"

    @property
    def stock(self) -> Path:
        """The prefix of Debian's LLVM. It is only ever read."""
        return Path(f"/usr/lib/llvm-{self.major}")

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep two commands from changing the checkout or the build at once."""
        self.build.mkdir(exist_ok=True)
        with (self.build / "lock").open("w") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                say("waiting for another ./fork command")
                fcntl.flock(file, fcntl.LOCK_EX)
            yield
