"""./fork bench --sums: what the reproducible sums of benchmarks/sums.cpp cost."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import compilers, solver
from .compilers import JIT, REPRODUCIBLE
from .process import capture
from .project import Project
from .solver import Code, Cost

KERNELS = ("sumDoubles", "sumFloats", "dot", "sumComplex", "histogram")
_ELEMENTS = 1 << 18


def _arguments(project: Project, flags: Sequence[str]) -> list[str]:
    return ["--driver-mode=g++", "-O3", *flags, str(project.root / "benchmarks/sums.cpp")]


def count(project: Project, flags: Sequence[str], program: Path) -> dict[str, Cost]:
    compilers.ours(project).build("sm_90", _arguments(project, [*flags, JIT]), program)
    return solver.count_launches(project, program, dict.fromkeys(KERNELS, _ELEMENTS))


def read_machine_code(project: Project, arch: str, folder: Path) -> dict[str, Code]:
    arguments = _arguments(project, REPRODUCIBLE)
    return solver.read_kernels(project, arch, arguments, KERNELS, folder / f"sums-{arch}")


def benchmark(project: Project) -> None:
    targets = solver.readable_targets(project)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        builds = {"plain": (), "reproducible": REPRODUCIBLE}
        costs = [count(project, flags, folder / name) for name, flags in builds.items()]
        times = [capture([folder / name, "host"]).decode().strip() for name in builds]
        codes = [read_machine_code(project, arch, folder) for arch in targets]
    print("\nPTX instructions for each element, and bytes an access, on sm_90 at -O3; then")
    print("registers, stack bytes, and bytes in flight in 16-byte loads, of the reproducible sums")
    print(f"{'':<12}" + "".join(f"{title:>18}" for title in (*builds, *targets)))
    for kernel in KERNELS:
        cells = [f"{c[kernel].instructions:>12.1f}{c[kernel].access_bytes:>6.1f}" for c in costs]
        cells += [f"{number:>6}" for code in codes for number in code[kernel]]
        print(f"{kernel:<12}" + "".join(cells))
    print("These are the virtual GPU's counts, not GPU time.")
    print(f"A host's thread adds a double in {times[0]} ns, and reproducibly in {times[1]} ns.")
