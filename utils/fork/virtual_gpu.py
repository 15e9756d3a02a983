"""./fork bench --virtual-gpu: its time and memory, beside one host thread's."""

import tempfile
from pathlib import Path

from . import compilers
from .process import capture
from .project import Project

SIZES = (1 << 22, 10 << 22)


def benchmark(project: Project) -> None:
    print("\nMilliseconds, and times one host thread's; the process's peak memory")
    print(f"{'':<30}{'triad':>16}{'sum':>16}{'MiB':>8}")
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "virtual_gpu")
        source = project.root / "benchmarks/virtual_gpu.cpp"
        for arch in compilers.TARGETS:
            flags = ["--driver-mode=g++", "-O2", compilers.JIT]
            compilers.ours(project).build(arch, [*flags, source], program)
            for size in SIZES:
                for check in ("0", "1"):
                    env = {
                        "OMP_TARGET_OFFLOAD": "mandatory",
                        "LIBOMPTARGET_VGPU": "1",
                        "LIBOMPTARGET_VGPU_CHECK": check,
                    }
                    *times, memory = map(float, capture([program, str(size)], env=env).split())
                    cells = (
                        f"{device * 1e3:>10.0f}{device / host:>6.1f}"
                        for host, device in zip(times[:2], times[2:], strict=True)
                    )
                    name = f"{arch} {size:,}{' checked' * int(check)}"
                    print(f"{name:<30}{''.join(cells)}{memory / 1024:>8.0f}")
