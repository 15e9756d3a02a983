"""./fork bench --launch: what a launch costs the host, on a CUDA driver that does nothing."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from . import compilers, mock_cuda
from .process import ForkError, capture
from .project import Project

ROUNDS = 5


class Cost(NamedTuple):
    nanoseconds: float
    allocations: float


def build(project: Project, folder: Path) -> Path:
    program = folder / "launch"
    cuda = f"--cuda-path={mock_cuda.toolkit(project, '13.0', folder)}"
    source = project.root / "benchmarks/launch.cpp"
    compilers.ours(project).build("sm_90", ["--driver-mode=g++", "-O2", cuda, source], program)
    return program


def measure(project: Project, program: Path, toolchain: Path) -> dict[str, Cost]:
    """Run `program` on the libomptarget of `toolchain`."""
    runtime = toolchain / f"lib/libomptarget.so.{project.soversion}"
    if not runtime.exists():
        raise ForkError(f"{toolchain} is no toolchain: {runtime} does not exist")
    search = (runtime.parent, mock_cuda.driver_folder(project), project.toolchain / "lib")
    env = {
        "LD_LIBRARY_PATH": os.pathsep.join(map(str, search)),
        "MOCK_IDLE": "1",
        "OMP_TARGET_OFFLOAD": "mandatory",
    }
    lines = (line.split() for line in capture([program], env=env).decode().splitlines())
    return {case: Cost(*map(float, figures)) for case, *figures in lines}


def benchmark(project: Project, other: Path | None = None) -> None:
    """`other` is a toolchain whose runtime takes turns with ours."""
    toolchains = {"other": other} if other else {}
    toolchains["ours"] = project.toolchain
    with tempfile.TemporaryDirectory() as folder:
        program = build(project, Path(folder))
        rounds = [
            {name: measure(project, program, path) for name, path in toolchains.items()}
            for _ in range(ROUNDS)
        ]
    print("\nHost nanoseconds, and allocations, for a launch on a driver that does nothing")
    print(f"{'':<16}" + "".join(f"{name:>16}" for name in toolchains))
    for case in rounds[0]["ours"]:
        best = (min(results[name][case] for results in rounds) for name in toolchains)
        cells = (f"{cost.nanoseconds:>10.0f}{cost.allocations:>6.0f}" for cost in best)
        print(f"{case:<16}" + "".join(cells))
