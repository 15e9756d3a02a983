"""Git, run so that the user's configuration cannot change what the fork stores."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .process import capture

BASE = "refs/tags/base"
AUTHOR = "Warpfold"
ADDRESS = "series@warpfold.invalid"
# One date for every commit, so that a series always gives the same commit ids.
DATE = "1736812800 +0000"
ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_AUTHOR_NAME": AUTHOR,
    "GIT_AUTHOR_EMAIL": ADDRESS,
    "GIT_COMMITTER_NAME": AUTHOR,
    "GIT_COMMITTER_EMAIL": ADDRESS,
}


class Entry(NamedTuple):
    mode: str
    blob: str


@dataclass(frozen=True)
class Git:
    folder: Path
    env: dict[str, str] = field(default_factory=dict)

    def raw(self, *args: str | Path, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes:
        env = ENVIRONMENT | self.env
        return capture(["git", *args], cwd=self.folder, stdin=stdin, env=env, ok=ok)

    def __call__(self, *args: str | Path, stdin: bytes = b"") -> str:
        return os.fsdecode(self.raw(*args, stdin=stdin)).strip()

    def records(self, command: str, *args: str, ok: tuple[int, ...] = (0,)) -> list[str]:
        """Run a command that takes -z, and split its output."""
        return os.fsdecode(self.raw(command, "-z", *args, ok=ok)).split("\0")[:-1]

    def changes(self, old: str, new: str) -> dict[str, str]:
        """Map each path that differs to git's letter for the difference."""
        fields = self.records("diff-tree", "-r", "--name-status", old, new)
        return dict(zip(fields[1::2], fields[::2], strict=True))

    def uncommitted(self) -> dict[str, str]:
        """Map each edited or untracked path to git's two status letters."""
        records = self.records("status", "--porcelain", "--no-renames", "--untracked-files=all")
        return {record[3:]: record[:2] for record in records}

    def touched(self) -> set[str]:
        """The paths in which the checkout may differ from upstream."""
        return self.changes(BASE, "HEAD").keys() | self.uncommitted().keys()

    def added(self) -> set[str]:
        """The checkout's files that upstream does not have, whether committed or not."""
        paths = {path for path in self.touched() if (self.folder / path).exists()}
        return paths - self.entries(BASE, paths).keys()

    def entries(self, tree: str, paths: Iterable[str] | None = None) -> dict[str, Entry]:
        """Those of `paths` that `tree` holds, or all that it holds."""
        wanted = None if paths is None else list(paths)
        if wanted == []:
            return {}
        result = {}
        for record in self.records("ls-tree", "-r", tree, "--", *(wanted or [])):
            info, path = record.split("\t", 1)
            mode, _, blob = info.split()
            result[path] = Entry(mode, blob)
        return result

    @contextmanager
    def scratch_index(self, entries: dict[str, Entry]) -> Iterator["Git"]:
        """A private index of a few files: patches apply there without touching the checkout."""
        with tempfile.TemporaryDirectory() as folder:
            git = Git(self.folder, {"GIT_INDEX_FILE": f"{folder}/index"})
            info = "".join(f"{mode} {blob}\t{path}\0" for path, (mode, blob) in entries.items())
            git("update-index", "-z", "--index-info", stdin=os.fsencode(info))
            yield git


def import_data(content: bytes) -> bytes:
    """`content` as git fast-import reads it."""
    return b"data %d\n%b\n" % (len(content), content)


def import_commit(ref: str, message: str) -> bytes:
    header = f"commit {ref}\ncommitter {AUTHOR} <{ADDRESS}> {DATE}\n"
    return header.encode() + import_data(os.fsencode(message))
