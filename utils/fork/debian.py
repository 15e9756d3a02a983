"""What comes from Debian: the packages, LLVM's source, and stock's OpenMP runtimes."""

import fcntl
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from .process import ForkError, capture, say, show
from .project import Project

CHECKOUT_PACKAGES = ["git", "xz-utils"]


def build_packages(project: Project) -> list[str]:
    versioned = (
        "clang-{0} clang-tools-{0} lld-{0} liblld-{0}-dev llvm-{0} llvm-{0}-dev llvm-{0}-tools "
        "libclang-{0}-dev libclang-cpp{0}-dev libpolly-{0}-dev libmlir-{0}-dev mlir-{0}-tools "
        "flang-{0} libflang-{0}-dev libclang-rt-{0}-dev"
    )
    others = (
        "cmake ninja-build patch binutils libstdc++-12-dev zlib1g-dev libzstd-dev libffi-dev "
        "libedit-dev libxml2-dev libz3-dev rocm-device-libs opencl-c-headers"
    )
    return [*CHECKOUT_PACKAGES, *versioned.format(project.major).split(), *others.split()]


def installed_versions(packages: Sequence[str]) -> dict[str, str]:
    query = ["dpkg-query", "-W", "-f", "${db:Status-Status} ${Package} ${Version}\n", *packages]
    rows = (line.split() for line in capture(query, ok=(0, 1)).decode().splitlines())
    return {row[1]: row[2] for row in rows if row[0] == "installed"}


def install(packages: Sequence[str]) -> None:
    """Install those of `packages` that are missing. Nothing is ever removed."""
    if not shutil.which("dpkg-query"):
        raise ForkError("this needs Debian 12; elsewhere, use ./fork build --from-source")
    present = installed_versions(packages)
    missing = [package for package in packages if package not in present]
    if not missing:
        return
    failure = f"missing packages; as root, run: apt-get install {' '.join(missing)}"
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not shutil.which("sudo"):
        raise ForkError(failure)
    say(f"installing {' '.join(missing)}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDpkg::Use-Pty=0"]
    # Tests run side by side, and apt fails where it could wait for another.
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        show([*apt, "update"], failure)
        show([*apt, "install", "--no-remove", "--no-install-recommends", *missing], failure)


def stock_version(project: Project) -> str:
    """The Debian version of the installed LLVM, which must be the fork's base."""
    package = f"llvm-{project.major}-dev"
    version = installed_versions([package])[package]
    if not re.match(rf"(\d+:)?{re.escape(project.version)}-", version):
        raise ForkError(f"{package} is version {version}; the fork is based on {project.version}")
    return version


def apt_entries() -> set[tuple[str, str]]:
    """The system's sources of Debian's main component, as (address, suite)."""
    query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE)"]
    lines = capture([*query, "Component: main"]).decode().splitlines()
    pairs = (line.split() for line in lines)
    return {(uri, suite) for uri, suite in pairs if suite.startswith("bookworm")}


def _download(project: Project, folder: Path, kind: str, request: list[str]) -> Path:
    """Run an apt-get download into `folder` once, with package lists of its own."""
    if folder.is_dir():
        return folder
    say(f"downloading {request[-1]}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=project.build) as name:
        work = Path(name)
        for part in ("lists/partial", "parts", "cache", "files"):
            (work / part).mkdir(parents=True)
        keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
        (work / "sources.list").write_text(
            "".join(f"{kind} [signed-by={keyring}] {u} {s} main\n" for u, s in apt_entries())
        )
        apt = [
            "apt-get",
            f"-oDir::Etc::sourcelist={work}/sources.list",
            f"-oDir::Etc::sourceparts={work}/parts",
            f"-oDir::State::lists={work}/lists",
            f"-oDir::Cache={work}/cache",
        ]
        capture([*apt, "update"])
        capture([*apt, *request], cwd=work / "files")
        (work / "files").rename(folder)
    return folder


def source_tarball(project: Project) -> Path:
    request = ["source", "--download-only", "--tar-only", f"llvm-toolchain-{project.major}"]
    folder = _download(project, project.build / "downloads/source", "deb-src", request)
    return next(folder.glob("*.orig.tar.*"))


def patches_tarball(project: Project) -> Path:
    """The patches that the installed LLVM was built with."""
    version = stock_version(project)
    package = f"llvm-toolchain-{project.major}={version}"
    folder = project.build / "downloads" / f"patches-{version.split(':')[-1]}"
    request = ["source", "--download-only", "--diff-only", package]
    return next(_download(project, folder, "deb-src", request).glob("*.debian.tar.*"))


def unpack_part(project: Project, folder: Path, packages: list[str], patterns: list[str]) -> Path:
    """Unpack the files of `packages` that match `patterns` into `folder`, once."""
    if not folder.is_dir():
        downloads = project.build / "downloads" / folder.name
        partial = folder.with_suffix(".partial")
        for deb in _download(project, downloads, "deb", ["download", *packages]).glob("*.deb"):
            command = ["dpkg-deb", "--fsys-tarfile", str(deb)]
            with (
                subprocess.Popen(command, stdout=subprocess.PIPE) as unpacker,
                tarfile.open(fileobj=unpacker.stdout, mode="r|") as archive,
            ):
                for member in archive:
                    if any(fnmatch(member.name, pattern) for pattern in patterns):
                        archive.extract(member, partial)
        partial.rename(folder)
    return folder


def stock_runtimes(project: Project) -> Path:
    """The prefix of stock's OpenMP runtimes and headers, the baseline for comparisons.

    They are unpacked under build/, as installing them would remove any other libomp.
    """
    version = stock_version(project)
    names = [f"libomp5-{project.major}={version}", f"libomp-{project.major}-dev={version}"]
    folder = unpack_part(project, project.build / "stock", names, ["./usr/lib/*"])
    return folder / project.stock.relative_to("/")
