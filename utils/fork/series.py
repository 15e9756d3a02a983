"""The series as the repository stores it.

patches/series lists the topics in order. patches/<part>/<topic>.patch holds the commit message,
a line `---`, a line `Adds: PATH` for each new file that the topic owns, an empty line, and the
diff against upstream's files. The new files lie in the repository at their monorepo paths.
"""

import os
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .process import ForkError

SERIES = "patches/series"
# The monorepo folders in which a topic may add files.
FOLDERS = ("llvm", "clang", "lld", "mlir", "flang", "openmp", "offload")
# The parts that are not a whole monorepo folder.
_NESTED_PARTS = {
    "offload/opencl/": "opencl",
    "offload/plugins-nextgen/vgpu/": "vgpu",
}
TOPIC_NAME = re.compile(r"[a-z][a-z0-9-]*")
_PATCH = re.compile(
    rb"(?P<message>.+?\n)---\n(?P<adds>(?:Adds: [^\n]+\n)*)(?:\n(?P<diff>diff --git .*))?",
    re.DOTALL,
)


class File(NamedTuple):
    content: bytes
    executable: bool = False


# Every file of a series, by its path in the repository.
Files = dict[str, File]


@dataclass(frozen=True)
class Topic:
    name: str
    path: str  # Of its patch.
    message: str
    added: Files
    diff: bytes


def _part_of(path: str) -> str:
    nested = (part for folder, part in _NESTED_PARTS.items() if path.startswith(folder))
    return next(nested, path.split("/")[0] if "/" in path else "llvm")


def patch_path(name: str, touched: Collection[str]) -> str:
    """Where a topic belongs: in the part that has most of the files it touches, tests aside."""
    code = [path for path in touched if not re.search("/(test|unittests)/", path)]
    counts = Counter(map(_part_of, sorted(code or touched)))
    return f"patches/{counts.most_common(1)[0][0]}/{name}.patch"


def without_part(path: str) -> str:
    """A name for a file of the series that stays the same when a patch moves to another part."""
    return f"patches/{Path(path).name}" if path.startswith("patches/") else path


def read(root: Path) -> Files:
    paths = [root / SERIES, *root.glob("patches/**/*.patch")]
    paths += [path for folder in FOLDERS for path in (root / folder).rglob("*")]
    return {
        str(path.relative_to(root)): File(path.read_bytes(), bool(path.stat().st_mode & 0o100))
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts and path.suffix != ".partial"
    }


def render(topics: list[Topic]) -> Files:
    files = {SERIES: File("".join(f"{topic.name}\n" for topic in topics).encode())}
    for topic in topics:
        adds = "".join(f"Adds: {path}\n" for path in sorted(topic.added))
        header = os.fsencode(f"{topic.message}---\n{adds}")
        files[topic.path] = File(header + (b"\n" + topic.diff if topic.diff else b""))
        files |= topic.added
    return files


def parse(files: Files) -> list[Topic]:
    unclaimed = dict(files)

    def claim(path: str, claimant: str) -> File:
        if path not in unclaimed:
            why = "is listed twice" if path in files else "does not exist"
            raise ForkError(f"{claimant} names {path}, which {why}")
        return unclaimed.pop(path)

    places = {without_part(path): path for path in files}
    topics = []
    for name in claim(SERIES, "the fork").content.decode("utf-8-sig").split():
        path = places.get(f"patches/{name}.patch", f"patches/*/{name}.patch")
        content = claim(path, SERIES).content.removeprefix(b"\xef\xbb\xbf")
        match = _PATCH.fullmatch(content)
        if not match:
            crlf = b"\r\n---\r\n" in content
            why = "has CRLF line endings" if crlf else "is not a message, `---` and a diff"
            raise ForkError(f"{path} {why}")
        adds = [line.removeprefix("Adds: ") for line in os.fsdecode(match["adds"]).splitlines()]
        added = {new: claim(new, path) for new in adds}
        topics.append(Topic(name, path, os.fsdecode(match["message"]), added, match["diff"] or b""))
    if unclaimed:
        raise ForkError(
            f"no topic owns {', '.join(sorted(unclaimed))}: list a patch in {SERIES}, "
            "and a new file on an `Adds:` line of its topic's patch"
        )
    return topics
