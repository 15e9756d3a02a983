"""The view of the sources that recompiled files get.

Debian's objects were built with Debian's patches, so a recompiled file needs them too, while the
series must apply without them. A virtual file system overlay gives the compiler merged copies,
and puts changed public headers in place of the installed ones. llvm-project/ stays as it is.
"""

import json
import re
import tarfile
import tempfile
from pathlib import Path

from .. import debian
from ..git import BASE, Git
from ..process import ForkError, capture, write_if_changed
from ..project import Project
from .changes import Changes, refuse

_COMPILED = re.compile(r"(llvm|clang|mlir|flang)/(lib|include|tools)/|lld/(?!test|docs)")


def _patched_by_debian(project: Project, folder: Path) -> Path:
    """Make `folder` hold, as Debian built them, the compiler sources that Debian patches."""
    if folder.is_dir():
        return folder
    git = Git(project.tree)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (
        tarfile.open(debian.patches_tarball(project)) as archive,
        tempfile.TemporaryDirectory(dir=folder.parent) as name,
    ):

        def read(member: str) -> bytes:
            file = archive.extractfile(f"debian/patches/{member}")
            assert file
            return file.read()

        work = Path(name, "files")
        work.mkdir()
        for patch in re.findall(r"^[^#\s]\S*", read("series").decode(), re.MULTILINE):
            for part in re.split(rb"^(?=--- \S.*\n\+\+\+ )", read(patch), flags=re.MULTILINE)[1:]:
                path = part.splitlines()[1].split()[1].decode().split("/", 1)[-1]
                if not _COMPILED.match(path) or not path.endswith((".cpp", ".h", ".inc", ".def")):
                    continue
                if not (work / path).exists():
                    write_if_changed(work / path, git.raw("show", f"{BASE}:{path}", ok=(0, 128)))
                capture(["patch", "--batch", "--no-backup-if-mismatch", work / path], stdin=part)
        work.rename(folder)
    return folder


def _merge(project: Project, path: str, theirs: Path) -> bytes:
    git = Git(project.tree)
    with tempfile.NamedTemporaryFile() as base:
        Path(base.name).write_bytes(git.raw("show", f"{BASE}:{path}"))
        try:
            return git.raw("merge-file", "--stdout", "--quiet", path, base.name, theirs)
        except ForkError as error:
            raise refuse(path, f"it conflicts with Debian's patches (see {theirs})") from error


def write_overlay(
    project: Project, changes: Changes, folder: Path, version: str
) -> dict[str, Path]:
    """Write overlay.json, and return the file that stands in for each replaced source."""
    patched = _patched_by_debian(project, folder / f"debian-{version.split(':')[-1]}")
    actual = {str(p.relative_to(patched)): p for p in patched.rglob("*") if p.is_file()}
    for path in (*changes.sources, *changes.headers, *changes.resources):
        if path in actual:
            merged = folder / "merged" / path
            write_if_changed(merged, _merge(project, path, actual[path]))
            actual[path] = merged
    mapping = {project.tree / path: file for path, file in actual.items()}
    for path in changes.headers:
        if match := re.fullmatch(r"[^/]+/include/(.*)", path):
            mapping[project.stock / "include" / match[1]] = actual.get(path, project.tree / path)
    roots = [
        {"type": "file", "name": str(name), "external-contents": str(file)}
        for name, file in sorted(mapping.items())
    ]
    write_if_changed(folder / "overlay.json", json.dumps({"version": 0, "roots": roots}).encode())
    return actual
