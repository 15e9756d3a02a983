"""Runtimes that load on glibc 2.28, which RHEL 8 has.

They are the quick build's objects, linked again with conda-forge's sysroot and GCC libraries. The
C++ library and LLVM go in statically, so they need only glibc and libgcc_s.
"""

import shlex
import shutil
from pathlib import Path

from .. import conda
from ..process import capture
from ..project import Project
from ..quick import runtimes

FOLDER = Path(__file__).parent
_TRIPLE = "x86_64-conda-linux-gnu"
_PACKAGES = ("sysroot_linux-64=2.28", "libgcc-devel_linux-64=12", "libstdcxx-devel_linux-64=12")
_RUNTIMES = ("libomp", "libomptarget", "libomptarget.jit", "libomptarget.vgpu")
_DEBIAN = Path("/usr/lib/x86_64-linux-gnu")


def sysroot(project: Project) -> Path:
    prefix = project.build / "glibc-2.28"
    if not (prefix / _TRIPLE / "lib/libstdc++.so").exists():
        conda.add(prefix, _PACKAGES)
    return prefix / _TRIPLE / "sysroot"


def flags(project: Project) -> list[str]:
    """The flags that build for that system."""
    root = sysroot(project)
    gcc = next(root.parents[1].glob(f"lib/gcc/{_TRIPLE}/*"))
    return [f"--sysroot={root}", f"--gcc-install-dir={gcc}"]


def _link_command(folder: Path, output: Path) -> list[str]:
    """The words of the compiler's command with which Ninja links `output`."""
    line = capture(["ninja", "-C", folder, "-t", "commands", "-s", output]).decode()
    return next(words for part in line.split("&&") if "-o" in (words := shlex.split(part)))


def _outputs(folder: Path) -> dict[str, Path]:
    """The shared libraries that Ninja links in `folder`, by their names up to `.so`."""
    lines = capture(["ninja", "-C", folder, "-t", "targets", "all"]).decode().splitlines()
    paths = (Path(line.split(": ")[0]) for line in lines if "SHARED_LIBRARY_LINKER" in line)
    return {path.name.partition(".so")[0]: path for path in paths}


def relink(project: Project, library: Path) -> None:
    """Replace the runtimes in the folder `library`, a copy of the toolchain's."""
    tools = project.stock / "bin"
    objects = [project.build / "glibc-2.28" / f"{name}.o" for name in ("file_status", "process")]
    for file in objects:
        options = [*flags(project), "-O2", "-fPIC", "-fvisibility=hidden"]
        capture([tools / "clang", *options, "-c", FOLDER / f"{file.stem}.c", "-o", file])
    shutil.copy(project.toolchain / "lib/libFortranRuntime.a", library)
    capture([tools / "llvm-ar", "q", library / "libFortranRuntime.a", objects[0]])

    llvm = f"libLLVM.so.{project.soversion}"
    parts = _link_command(project.build / "quick", project.toolchain / "lib" / llvm)
    static = [word for word in parts if word.endswith(".a")]
    static += [str(_DEBIAN / name) for name in ("libz.a", "libzstd.a")]
    folder = runtimes.folder(project)
    outputs = _outputs(folder)
    for name in _RUNTIMES:
        words = _link_command(folder, outputs[name])
        words[words.index("-o") + 1] = str(library / outputs[name].name)
        # Of shared libraries, keep only ours, and those that the sysroot has.
        command = [word for word in words if not (word.startswith("/usr/lib") and ".so" in word)]
        command = [word for word in command if word not in ("-lz", "-lzstd")]
        if name != "libomp":
            omp = str(library / outputs["libomp"].name)
            command = [omp if word.endswith(outputs["libomp"].name) else word for word in command]
            command += [*static, *map(str, objects), "-static-libstdc++"]
        command += [*flags(project), "-Wl,-z,defs,--as-needed", "-pthread", "-ldl", "-lrt", "-lm"]
        capture(command, cwd=folder)
