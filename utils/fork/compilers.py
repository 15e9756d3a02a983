"""Stock's compiler and ours behind one interface, for benchmarks and tests to compare them."""

import json
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import debian
from .process import ForkError, capture, write_if_changed
from .project import Project

TARGETS = ("sm_90", "gfx90a")
JIT = "-fopenmp-target-jit"
REPRODUCIBLE = ("-mllvm", "-openmp-reproducible-sums")


@dataclass(frozen=True)
class Compiler:
    name: str
    driver: Path
    flags: tuple[str, ...] = ()

    def build(self, arch: str, arguments: Sequence[str | Path], output: Path) -> str:
        """Compile or link for `arch`, and return what the tools printed."""
        command = [self.driver, "-fopenmp", f"--offload-arch={arch}", *self.flags, *arguments]
        done = subprocess.run([*command, "-o", output], capture_output=True, text=True)
        if done.returncode:
            raise ForkError(f"{self.name} could not build {output.name}:\n{done.stderr}")
        return done.stdout + done.stderr


def ours(project: Project) -> Compiler:
    return Compiler("ours", project.toolchain / "bin/clang")


def flang(project: Project) -> Compiler:
    return Compiler("flang", project.toolchain / "bin/flang")


def stock(project: Project) -> Compiler:
    """Stock's clang, with the paths that it needs to find stock's runtimes."""
    library = debian.stock_runtimes(project) / "lib"
    flags = [
        f"-I{library}/clang/{project.major}/include",
        f"-L{library}",
        f"--libomptarget-nvptx-bc-path={library}",
        f"--rocm-device-lib-path={project.rocm_libraries}",
        "-Qunused-arguments",
    ]
    if not has_cuda(project):
        # Stock insists on libdevice even for the JIT. An empty one does for code without math.
        cuda = project.build / "stock-cuda"
        for folder in ("bin", "include", "lib64", "nvvm/libdevice"):
            (cuda / folder).mkdir(parents=True, exist_ok=True)
        write_if_changed(cuda / "include/cuda.h", b"#define CUDA_VERSION 12000\n")
        libdevice = cuda / "nvvm/libdevice/libdevice.10.bc"
        write_if_changed(libdevice, capture([project.stock / "bin/llvm-as", "-o", "-"]))
        flags.append(f"--cuda-path={cuda}")
    return Compiler("stock", project.stock / "bin/clang", tuple(flags))


def cuda_path(project: Project) -> Path | None:
    """The CUDA installation that clang finds."""
    done = subprocess.run([project.stock / "bin/clang", "-v"], capture_output=True, text=True)
    found = re.search(r"^Found CUDA installation: (.*), version", done.stderr, re.MULTILINE)
    return Path(found[1]) if found else None


def has_cuda(project: Project) -> bool:
    """Without CUDA, nothing makes NVIDIA machine code."""
    return cuda_path(project) is not None


def run_on_virtual_gpu(
    project: Project, program: Path, *arguments: str, settings: dict[str, str] | None = None
) -> tuple[str, list[dict[str, int]]]:
    """Return the program's output, and the statistics of each launch."""
    statistics = program.with_suffix(".json")
    statistics.unlink(missing_ok=True)
    env = {
        "OMP_TARGET_OFFLOAD": "mandatory",
        "LIBOMPTARGET_VGPU": "1",
        "LIBOMPTARGET_VGPU_STATS": str(statistics),
        # For stock's programs: only our libomptarget has the virtual GPU.
        "LD_LIBRARY_PATH": str(project.toolchain / "lib"),
    }
    output = capture([program, *arguments], env=env | (settings or {})).decode()
    return output, [json.loads(line) for line in statistics.read_text().splitlines()]
