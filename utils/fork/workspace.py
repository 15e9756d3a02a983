"""Keeping llvm-project/ and the repository in step, without losing work on either side.

The checkout remembers the commit and the repository's files as of the last checkout or save.
A side that has changed since then is never overwritten.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from . import history, series, upstream
from .git import BASE, Git
from .process import ForkError, say, write_if_changed
from .project import Project


@dataclass
class _Sync:
    """What both sides held when they last agreed."""

    head: str
    files: dict[str, str] = field(default_factory=dict)
    # Set while the checkout is being moved to other commits.
    moving: bool = False


def _digests(files: series.Files) -> dict[str, str]:
    """Moving a patch to another part changes no commit, and so no digest."""
    return {
        series.without_part(path): hashlib.sha256(file.content).hexdigest() + "x" * file.executable
        for path, file in files.items()
    }


class Workspace:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.git = Git(project.tree)
        self._state = project.tree / ".git/fork-sync.json"

    def _last_sync(self) -> _Sync:
        if not (self.project.tree / ".git").is_dir():
            exists = self.project.tree.exists()
            why = "is not a git checkout; move it away" if exists else "does not exist"
            raise ForkError(f"llvm-project/ {why}, then run ./fork checkout")
        if not self._state.exists():
            return _Sync(self.git("rev-parse", BASE))
        return _Sync(**json.loads(self._state.read_text()))

    def _record(self, sync: _Sync) -> None:
        write_if_changed(self._state, json.dumps(asdict(sync)).encode())

    def _require_no_operation(self) -> None:
        for marker in ("rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD"):
            if (self.project.tree / ".git" / marker).exists():
                raise ForkError(f"finish or abort the git operation in llvm-project/ ({marker})")

    def unsaved(self) -> list[str]:
        """Describe, a line each, the work that exists only in llvm-project/."""
        if not self.project.tree.exists():
            return []
        sync = self._last_sync()
        lines = [f"uncommitted: {path}" for path in self.git.uncommitted()]
        if self.git("rev-parse", "HEAD") != sync.head:
            new = self.git.records("log", "--reverse", "--format=%h %s", f"{sync.head}..HEAD")
            gone = self.git.records("log", "--reverse", "--format=%h %s", f"HEAD..{sync.head}")
            lines += [f"unsaved commit: {line}" for line in new]
            lines += [f"dropped or rewritten: {line}" for line in gone]
        return lines

    def _set_aside(self) -> None:
        self.git("add", "--all")
        commit = self.git("commit-tree", self.git("write-tree"), "-p", "HEAD", "-m", "Unsaved work")
        branch = f"unsaved-{commit[:8]}"
        self.git("branch", "--force", branch, commit)
        say(f"the unsaved work is on the branch {branch} of llvm-project/")

    def checkout(self, source: Path | None = None, *, set_aside: bool = False) -> None:
        """Make llvm-project/ hold the series, if the series has changed."""
        files = series.read(self.project.root)
        topics = series.parse(files)
        if not self.project.tree.exists():
            upstream.create(self.project, source)
        elif source:
            say("llvm-project/ exists already, so --source is not used")
        sync = self._last_sync()
        if sync.files == _digests(files) and not sync.moving and not set_aside:
            return
        self._require_no_operation()
        head = history.commit_topics(self.git, topics)
        if unsaved := self.unsaved():
            if not set_aside and not sync.moving:
                raise ForkError(
                    "the series has changed, and llvm-project/ has unsaved work:\n  "
                    + "\n  ".join(unsaved)
                    + "\n`./fork checkout --set-aside` keeps that work on a branch and goes on"
                )
            self._set_aside()
        self._record(_Sync(sync.head, sync.files, moving=True))
        self.git("checkout", "--quiet", "--force", "-B", "warpfold", head)
        self._record(_Sync(head, _digests(files)))
        say(f"llvm-project/ is LLVM {self.project.version} with {len(topics)} topics")

    def _commit_owned_edits(self) -> None:
        """Commit each edited file that exactly one topic touches to that topic."""
        groups = history.group_commits(self.git)
        edits: dict[str, list[str]] = {}
        for path, state in self.git.uncommitted().items():
            owners = [name for name, group in groups.items() if path in group.paths]
            if len(owners) == 1 and state != "??":
                edits.setdefault(owners[0], []).append(path)
        for name, paths in edits.items():
            self.git("commit", "--quiet", "--only", "-m", f"Edits\n\nTopic: {name}", "--", *paths)

    def save(self) -> None:
        """Write llvm-project/ back, and leave it with one commit a topic."""
        sync = self._last_sync()
        if sync.moving:
            raise ForkError("a checkout was interrupted; run ./fork checkout")
        self._require_no_operation()
        self._commit_owned_edits()
        new_commits = self.git("rev-parse", "HEAD") != sync.head
        # Without new commits there can still be hunks to renumber, after a patch edited by hand.
        if new_commits or sync.files == _digests(series.read(self.project.root)):
            self._write_back(sync)
        if left := self.git.uncommitted():
            raise ForkError(
                "saved the commits, but no single topic owns:\n  "
                + "\n  ".join(left)
                + "\ncommit these in llvm-project/ with `Topic: NAME` in the message, then save"
            )

    def _write_back(self, sync: _Sync) -> None:
        topics = history.read_topics(self.git)
        head = history.commit_topics(self.git, topics)
        if lost := self.git.changes("HEAD", head):
            raise ForkError(f"one commit a topic would change {', '.join(lost)}; rebase on `base`")
        root = self.project.root
        held, files = series.read(root), series.render(topics)
        current, wanted = _digests(held), _digests(files)
        places = {series.without_part(path): path for path in files | held}
        conflicts = [
            places.get(path, path)
            for path in sorted(current.keys() | sync.files.keys())
            if current.get(path) not in (sync.files.get(path), wanted.get(path))
        ]
        if conflicts:
            raise ForkError(
                f"saving would overwrite changes to {', '.join(conflicts)}; run `./fork checkout "
                "--set-aside`, cherry-pick your work from the branch that it names, and save again"
            )
        for path, file in files.items():
            write_if_changed(root / path, file.content)
            (root / path).chmod(0o755 if file.executable else 0o644)
        for path in held.keys() - files.keys():
            (root / path).unlink()
        self.git("reset", "--quiet", "--soft", head)
        self._record(_Sync(head, wanted))
        say(f"saved {len(topics)} topics")

    def export(self, folder: Path) -> list[str]:
        """Write the saved series as `git format-patch` files, and return their paths."""
        if self.unsaved():
            raise ForkError("llvm-project/ has unsaved work (./fork status); save it first")
        if any(folder.glob("*.patch")):
            raise ForkError(f"{folder} holds patches already; export to an empty folder")
        topics = series.parse(series.read(self.project.root))
        head = history.commit_topics(self.git, topics, trailers=False)
        options = ["--zero-commit", "--no-signature", "--no-renames", "-o", str(folder.resolve())]
        return self.git("format-patch", *options, f"{BASE}..{head}").splitlines()
