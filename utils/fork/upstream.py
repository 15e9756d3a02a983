"""Making a git repository of the pristine release, tagged `base`."""

import hashlib
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

from . import debian
from .git import BASE, ENVIRONMENT, Git, import_commit, import_data
from .process import ForkError, say
from .project import Project


def _verify_tarball(project: Project, tarball: Path) -> None:
    with tarball.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    if found not in project.checksums:
        raise ForkError(
            f"wrong checksum: {tarball} has sha256 {found}, but LLVM {project.version} is "
            f"{' or '.join(project.checksums)} (base.toml). Delete it if it is damaged"
        )


def _import_tarball(project: Project, tarball: Path, git: Git) -> None:
    """Stream the tarball into one pack, much faster than unpacking it and adding each file."""
    command = ["git", "-c", "pack.compression=1", "fast-import", "--quiet", "--depth=0"]
    env = os.environ | ENVIRONMENT
    with (
        subprocess.Popen(command, cwd=git.folder, env=env, stdin=subprocess.PIPE) as importer,
        tarfile.open(tarball) as archive,
    ):
        assert importer.stdin
        importer.stdin.write(import_commit(BASE, f"LLVM {project.version}\n"))
        for member in archive:
            if member.issym():
                mode, content = b"120000", os.fsencode(member.linkname)
            elif file := archive.extractfile(member):
                mode, content = b"100755" if member.mode & 0o100 else b"100644", file.read()
            else:
                continue
            path = os.fsencode(member.name.split("/", 1)[1])
            importer.stdin.write(b"M %b inline %b\n%b" % (mode, path, import_data(content)))
    if importer.returncode:
        raise ForkError(f"git could not import {tarball}")


def _import_clone(project: Project, clone: Path, git: Git) -> None:
    """Take the release's tag from a clone, or else its `base` tag or HEAD, if that is it."""
    if not (clone / ".git").exists() and not (clone / "HEAD").exists():
        raise ForkError(f"{clone} is a folder but not a git clone; --source also takes a tarball")
    tags = Git(clone)("tag", "--list").split()
    revision = next((t for t in (f"llvmorg-{project.version}", "base") if t in tags), "HEAD")
    git("fetch", "--quiet", "--depth=1", "--no-tags", clone, revision)
    cmake = git.raw("show", "FETCH_HEAD:cmake/Modules/LLVMVersion.cmake", ok=(0, 128)).decode()
    found = ".".join(re.findall(r"set\(LLVM_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)\)", cmake))
    if found != project.version:
        raise ForkError(
            f"{clone} has no tag llvmorg-{project.version}, and its {revision} is "
            f"{f'LLVM {found}' if found else 'not that release'}"
        )
    git("update-ref", BASE, "FETCH_HEAD^{commit}")


def create(project: Project, source: Path | None) -> None:
    """Make llvm-project/ with the release checked out. It appears whole or not at all."""
    if source and not source.exists():
        raise ForkError(f"--source: {source} does not exist")
    source = source.resolve() if source else debian.source_tarball(project)
    if source.is_file():
        _verify_tarball(project, source)
    say(f"importing LLVM {project.version} from {source.name}")
    partial = project.build / "llvm-project.partial"
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    git = Git(partial)
    git("init", "--quiet", "--initial-branch=warpfold")
    git("config", "core.untrackedCache", "true")
    (partial / ".git/info").mkdir(exist_ok=True)
    (partial / ".git/info/attributes").write_text("* -text -ident -filter\n")
    (partial / ".git/info/exclude").write_text("__pycache__/\n/build*/\n")
    (_import_clone if source.is_dir() else _import_tarball)(project, source, git)
    git("-c", "checkout.workers=0", "reset", "--quiet", "--hard", BASE)
    partial.rename(project.tree)
