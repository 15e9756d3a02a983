"""./fork bench --loops: how the time to build a kernel grows with its parallel loops."""

import resource
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import compilers
from .compilers import JIT, Compiler
from .project import Project

LOOPS = (28, 70, 140, 280)

_PROGRAM = """\
int main(void) {{
  static double table[64][256];
#pragma omp target teams distribute map(tofrom : table)
  for (int row = 0; row < 64; ++row) {{
{loops}  }}
  return table[1][1] != 0;
}}
"""
_LOOP = """\
    double sum{index} = 0;
#pragma omp parallel for reduction(+ : sum{index})
    for (int column = 0; column < 256; ++column)
      sum{index} += table[row][column] * {index};
    table[row][{column}] = sum{index};
"""


def write_program(folder: Path, loops: int) -> Path:
    """Write a program whose one kernel has so many parallel loops, each with a reduction."""
    text = "".join(_LOOP.format(index=index, column=index % 256) for index in range(loops))
    source = folder / f"loops{loops}.c"
    source.write_text(_PROGRAM.format(loops=text))
    return source


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _seconds(compiler: Compiler, arch: str, flags: list[str], loops: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        source = write_program(Path(folder), loops)
        start = _children_seconds()
        compiler.build(arch, [*flags, source], source.with_suffix(""))
        return _children_seconds() - start


def benchmark(project: Project, sizes: Sequence[int] = LOOPS) -> None:
    """Print our time at each size, and stock's at the first."""
    stock, ours = compilers.stock(project), compilers.ours(project)
    print("\nCPU seconds to compile and link, at -O2 with LTO, one kernel with reduction loops")
    print(f"{'':<8}{'loops':>8}{'ours':>10}{'a loop':>10}{'stock':>10}{'ours/stock':>12}")
    for arch in compilers.TARGETS:
        native = not arch.startswith("sm_") or compilers.has_cuda(project)
        flags = ["-O2", "-foffload-lto" if native else JIT]
        for loops in sizes:
            seconds = _seconds(ours, arch, flags, loops)
            row = f"{arch:<8}{loops:>8}{seconds:>10.1f}{seconds / loops:>10.2f}"
            if loops == sizes[0]:
                baseline = _seconds(stock, arch, flags, loops)
                row += f"{baseline:>10.1f}{seconds / baseline:>12.2f}"
            print(row, flush=True)
        if not native:
            print(f"CUDA is not installed, so the builds for {arch} stop at IR.")
