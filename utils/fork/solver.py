"""./fork bench --solver: what the loops of benchmarks/solver_loops.h cost, counted in PTX."""

import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from . import compilers, devicecode
from .compilers import JIT, Compiler
from .project import Project

# Each loop's number of elements.
LOOPS = {
    "triad": 512**2,
    "scale_simd": 512**2,
    "plain_sum": 512**2,
    "scheduled_sum": 512**2,
    "cg_update": 512**2,
    "jacobi": 510**2,
    "interior_sum": 62**3,
    "row_sums": 512**2,
    "two_level_sum": 512**2,
}
_SOURCES = ("solver.cpp", "solver_loops.cpp")
# With four multiprocessors, a thread of a full device gets 32 elements.
_SETTINGS = {"LIBOMPTARGET_VGPU_PTX": "1", "LIBOMPTARGET_VGPU_SMS": "4"}


class Cost(NamedTuple):
    instructions: float  # For each element.
    access_bytes: float


def count(project: Project, compiler: Compiler, folder: Path) -> dict[str, Cost]:
    """Build and run the loops, which check their own results."""
    program, sources = folder / "solver", project.root / "benchmarks"
    if compiler.name == "flang":
        inputs = [f"-J{folder}", str(sources / "solver.f90")]
    else:
        inputs = ["--driver-mode=g++", *(str(sources / name) for name in _SOURCES)]
    compiler.build("sm_90", ["-O3", JIT, *inputs], program)
    return count_launches(project, program, LOOPS)


def count_launches(project: Project, program: Path, loops: dict[str, int]) -> dict[str, Cost]:
    """Run `program`, which launches each of `loops` once, on so many elements."""
    launches = compilers.run_on_virtual_gpu(project, program, settings=_SETTINGS)[1]
    costs = {}
    for (loop, elements), launch in zip(loops.items(), launches, strict=True):
        assert re.search(rf"{loop}_l\d+$", str(launch["kernel"])), launch
        costs[loop] = Cost(launch["instructions"] / elements, launch["bytes"] / launch["accesses"])
    return costs


class Code(NamedTuple):
    registers: int
    stack: int
    bytes_in_flight: int


def read_machine_code(project: Project, arch: str, folder: Path) -> dict[str, Code]:
    sources = (str(project.root / "benchmarks" / name) for name in _SOURCES)
    arguments = ["--driver-mode=g++", "-O3", *sources]
    return read_kernels(project, arch, arguments, LOOPS, folder / f"solver-{arch}")


def read_kernels(
    project: Project, arch: str, arguments: list[str], loops: Iterable[str], program: Path
) -> dict[str, Code]:
    """Build `program` as machine code, and describe the kernel in each function of `loops`."""
    flags = [*arguments, *devicecode.native_flags(arch)]
    log = compilers.ours(project).build(arch, flags, program)
    code = {}
    for loop in loops:
        used = devicecode.read_resources(project, program, log, loop)
        in_flight = devicecode.read_bytes_in_flight(project, program, arch, loop)
        code[loop] = Code(used.registers, used.stack, in_flight)
    return code


def readable_targets(project: Project) -> tuple[str, ...]:
    """NVIDIA's disassembler comes from conda-forge."""
    reads_nvidia = compilers.has_cuda(project) and shutil.which("micromamba")
    return compilers.TARGETS if reads_nvidia else compilers.TARGETS[1:]


def _describe_machine_code(project: Project) -> None:
    targets = readable_targets(project)
    with tempfile.TemporaryDirectory() as folder:
        columns = [read_machine_code(project, arch, Path(folder)) for arch in targets]
    print("\nRegisters, stack bytes, and bytes in flight in 16-byte loads, of our C++")
    print(f"{'':<16}" + "".join(f"{arch:>18}" for arch in targets))
    for loop in LOOPS:
        print(f"{loop:<16}" + "".join(f"{n:>6}" for column in columns for n in column[loop]))


def benchmark(project: Project) -> None:
    builds = (compilers.stock(project), compilers.ours(project), compilers.flang(project))
    with tempfile.TemporaryDirectory() as folder:
        columns = [count(project, compiler, Path(folder)) for compiler in builds]
    print("\nPTX instructions for each element, and bytes an access, on sm_90 at -O3")
    print(f"{'':<16}" + "".join(f"{compiler.name:>16}" for compiler in builds))
    for loop in LOOPS:
        costs = (column[loop] for column in columns)
        cells = (f"{cost.instructions:>10.1f}{cost.access_bytes:>6.1f}" for cost in costs)
        print(f"{loop:<16}" + "".join(cells))
    print("These are the virtual GPU's counts, not GPU time.")
    _describe_machine_code(project)
