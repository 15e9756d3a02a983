"""./fork package: the toolchain as a tarball that works wherever it is unpacked."""

import hashlib
import os
import re
import shutil
import tempfile
from pathlib import Path

from . import cluster, debian
from .process import ForkError, capture, say, show
from .project import VENDOR, Project

# Only the tests and the build use these.
_LEFT_OUT = ("FileCheck", "count", "not", "split-file", "llvm-lit", "libomptarget.*.*.a")
# What the runtimes link statically, by the package that has its licence.
_STATIC = ("libffi8", "libstdc++6", "libzstd1", "zlib1g")
# What libLLVM needs and a minimal Debian lacks, by the package that has its licence.
_BUNDLED = {
    "libbsd0": "libbsd",
    "libedit2": "libedit",
    "libicu72": "libicuuc|libicudata",
    "libxml2": "libxml2",
    "libz3-4": "libz3",
}
# Runs as nobody, in a root that has a C library and a linker, and no compiler.
_CHECK = """set -ex
export PATH="$(echo '/opt/my tools'/*/bin):/usr/bin"
export OMP_TARGET_OFFLOAD=mandatory LIBOMPTARGET_VGPU=1
cd /tmp
clang --version
for pair in clang:dot.c clang++:dot.cpp flang:dot.f90; do
  for flags in gfx90a "gfx90a -fopenmp-target-jit" "sm_90 -fopenmp-target-jit"; do
    ${pair%:*} -O2 -fopenmp --offload-arch=$flags "/opt/my tools"/*/share/examples/${pair#*:}
    case $flags in *jit) ./a.out | grep PASS ;; esac
  done
done
"""


def _bundle_libraries(project: Project, top: Path) -> None:
    found = capture(["ldd", top / f"lib/libLLVM.so.{project.soversion}"]).decode()
    for names in _BUNDLED.values():
        for name, path in re.findall(rf"((?:{names})\.so\S*) => (\S+)", found):
            shutil.copy(path, top / "lib" / name)
            capture(["patchelf", "--set-rpath", "$ORIGIN", top / "lib" / name])


def stage(project: Project, top: Path) -> None:
    """Make `top` the folder that the tarball holds."""
    debian.install(["patchelf"])
    ignore = shutil.ignore_patterns(*_LEFT_OUT)
    shutil.copytree(project.toolchain, top, symlinks=True, ignore=ignore)
    _bundle_libraries(project, top)
    cluster.relink(project, top / "lib")
    modules = top / "share/modulefiles" / VENDOR.lower()
    modules.mkdir(parents=True)
    shutil.copy(cluster.FOLDER / "modulefile", modules / project.version)
    for folder in ("docs", "examples"):
        shutil.copytree(project.root / folder, top / "share" / folder)
    for name in ("README.md", "CHANGELOG.md"):
        shutil.copy(project.root / name, top / "share")
    shutil.copy(project.root / "LICENSE.TXT", top)
    licences = top / "share/licenses"
    licences.mkdir()
    for subproject in ("llvm", "clang", "lld", "mlir", "flang", "openmp", "compiler-rt"):
        shutil.copy(project.tree / subproject / "LICENSE.TXT", licences / subproject)
    for package in (*_BUNDLED, *_STATIC, "rocm-device-libs", f"llvm-{project.major}"):
        shutil.copy(f"/usr/share/doc/{package}/copyright", licences / f"debian-{package}")


def write(project: Project) -> Path:
    name = f"{VENDOR.lower()}-{project.version}-{project.revision}-x86_64-linux"
    dist = project.build / "dist"
    shutil.rmtree(dist, ignore_errors=True)
    dist.mkdir()
    tarball = dist / f"{name}.tar.gz"
    say(f"writing {tarball.name}")
    with tempfile.TemporaryDirectory(dir=project.build) as folder:
        stage(project, Path(folder, name))
        neutral = ["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "--mode=go=rX"]
        capture(["tar", *neutral, "-czf", "partial", name], cwd=Path(folder))
        Path(folder, "partial").rename(tarball)
    with tarball.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    Path(f"{tarball}.sha256").write_text(f"{digest}  {tarball.name}\n")
    return tarball


def check(project: Project, tarball: Path) -> None:
    """Build and run the examples from `tarball` in a fresh Debian."""
    if os.geteuid():
        raise ForkError("--check makes a root with debootstrap, and so must run as root")
    debian.install(["debootstrap"])
    capture(["sha256sum", "--check", f"{tarball}.sha256"], cwd=tarball.parent)
    with tempfile.TemporaryDirectory(dir=project.build) as root:
        say("making a Debian 12 root")
        mirror = next(uri for uri, suite in sorted(debian.apt_entries()) if suite == "bookworm")
        packages = "--include=binutils,libstdc++-12-dev"
        capture(["debootstrap", "--variant=minbase", packages, "bookworm", root, mirror])
        Path(root).chmod(0o755)
        Path(root, "dev/shm").chmod(0o1777)
        target = Path(root, "opt/my tools")
        target.mkdir()
        capture(["tar", "-xf", tarball, "-C", target])
        # The loader finds $ORIGIN through /proc. The mount ends with the command.
        command = ["unshare", f"--mount-proc={root}/proc", "chroot", "--userspec=nobody:nogroup"]
        command += [root, "sh", "-c", _CHECK]
        show(command, "the package does not work in a fresh Debian 12")
    say("the package works in a fresh Debian 12")
