"""./fork bench: stock's reduction code beside ours, and its speed if there is a GPU."""

import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from . import build_time, bundle, compilers, devicecode, launch, opencl, running, solver, sums
from .compilers import JIT, Compiler
from .devicecode import Resources
from .process import say
from .project import Project

ELEMENTS = 1 << 20
FILE_SIZES = (1, 16, 64)
REPEATS = 3

# The cases of benchmarks/openmp.cpp and dot.f90, and their mangled functions.
CASES = {
    "sum double": r"_ZL3sumId\w+",
    "sum float": r"_ZL3sumIf\w+",
    "sum int": r"_ZL3sumIi\w+",
    "dot": r"_ZL3dot\w+",
    "max": r"_ZL7largest\w+",
    "sum and max": r"_ZL9sumAndMax\w+",
    "histogram": r"_ZL9histogram\w+",
    "Fortran dot": "fortranDot",
}

_KERNEL = """
double sum{0}(const double *x, long n) {{
  double s = 0;
#pragma omp target teams distribute parallel for reduction(+ : s) map(to : x[0:n])
  for (long i = 0; i < n; ++i)
    s += {1};
  return s;
}}
"""
_MAIN = """
int main(int argc, char **argv) {
  long n = strtol(argv[1], 0, 10);
  double *x = __builtin_malloc(n * sizeof(double));
  for (long i = 0; i < n; ++i)
    x[i] = i % 3;
  return sum0(x, n) != n - (n % 3 != 0);
}
"""
_NOTES = """\
The kernel is `target teams distribute parallel for reduction(+ : s)` over doubles.
Barriers, shuffles and atomics are counted by the virtual GPU, which runs LLVM IR: they are not
GPU time. Dispatch tests are comparisons with a function's address, and indirect calls, in the
linked IR of a file with 16 reductions. Other figures are at -O2. Compile time is the median of
{repeats} builds of a whole program."""


def write_program(folder: Path, reductions: int) -> Path:
    """Write a program with so many kernels. It checks `sum0` on as many elements as argv says."""
    terms = ["x[i]", *(f"x[i] * {factor}" for factor in range(2, reductions + 1))]
    kernels = "".join(_KERNEL.format(index, term) for index, term in enumerate(terms))
    source = folder / f"sums{reductions}.c"
    source.write_text("long strtol(const char *, char **, int);\n" + kernels + _MAIN)
    return source


def _measure(project: Project, compiler: Compiler, arch: str, folder: Path) -> dict[str, str]:
    program = folder / "program"
    sources = {count: write_program(folder, count) for count in FILE_SIZES}
    row = {}

    compiler.build(arch, ["-O2", JIT, sources[1]], program)
    (counts,) = compilers.run_on_virtual_gpu(project, program, str(ELEMENTS))[1]
    row["grid"] = f"{counts['teams']}x{counts['threads']}"
    for name in ("barriers", "shuffles", "atomics"):
        row[f"{name}, {ELEMENTS:,} elements"] = f"{counts[name]:,}"

    for level in ("-O1", "-O2", "-O3", "-Os"):
        compiler.build(arch, [level, JIT, sources[16]], program)
        tests = devicecode.count_dispatch(devicecode.read_ir(project, program))
        row[f"dispatch tests, {level}"] = str(tests)

    native = not arch.startswith("sm_") or compilers.has_cuda(project)
    for count, source in sources.items():
        flags = devicecode.native_flags(arch) if native else [JIT]
        times = []
        for _ in range(REPEATS):
            start = time.perf_counter()
            log = compiler.build(arch, ["-O2", *flags, source], program)
            times.append(time.perf_counter() - start)
        used = devicecode.read_resources(project, program, log, "sum0") if native else None
        among = f"1 of {count} kernels"
        row[f"registers, {among}"] = str(used.registers) if used else "-"
        row[f"stack bytes, {among}"] = str(used.stack) if used else "-"
        row[f"code bytes, {among}"] = f"{used.size:,}" if used else "-"
        row[f"compile seconds, {count} reductions"] = f"{statistics.median(times):.2f}"
    return row


def read_cases(project: Project, arch: str, folder: Path) -> dict[str, tuple[Resources, int]]:
    """For each case of the GPU benchmark, what our kernel uses and its bytes in flight."""
    program, kernel = folder / "cases", folder / "dot.o"
    compilers.flang(project).build(arch, ["-O2", "-c", project.root / "benchmarks/dot.f90"], kernel)
    flags = ["--driver-mode=g++", "-O2", *devicecode.native_flags(arch)]
    source = project.root / "benchmarks/openmp.cpp"
    log = compilers.ours(project).build(arch, [*flags, source, kernel], program)
    return {
        case: (
            devicecode.read_resources(project, program, log, function),
            devicecode.read_bytes_in_flight(project, program, arch, function),
        )
        for case, function in CASES.items()
    }


def _describe_cases(project: Project) -> None:
    print(f"\n{'':<20}{'registers':>12}{'stack bytes':>14}{'bytes in flight':>18}")
    # NVIDIA's disassembler comes from conda-forge.
    reads_nvidia = compilers.has_cuda(project) and shutil.which("micromamba")
    with tempfile.TemporaryDirectory() as folder:
        for arch in compilers.TARGETS if reads_nvidia else compilers.TARGETS[1:]:
            for case, (used, in_flight) in read_cases(project, arch, Path(folder)).items():
                print(f"{arch:<8}{case:<12}{used.registers:>12}{used.stack:>14}{in_flight:>18}")


def _compare_code(project: Project) -> None:
    columns = {}
    with tempfile.TemporaryDirectory() as folder:
        for arch in compilers.TARGETS:
            for compiler in (compilers.stock(project), compilers.ours(project)):
                say(f"measuring {compiler.name} for {arch}")
                columns[f"{arch} {compiler.name}"] = _measure(project, compiler, arch, Path(folder))

    names = list(next(iter(columns.values())))
    kinds = list(dict.fromkeys(name.split(",")[0] for name in names))
    print(f"{'':<34}" + "".join(f"{title:>14}" for title in columns))
    for name in sorted(names, key=lambda name: kinds.index(name.split(",")[0])):
        print(f"{name:<34}" + "".join(f"{column[name]:>14}" for column in columns.values()))
    print(f"\n{_NOTES.format(repeats=REPEATS)}")
    if not compilers.has_cuda(project):
        print(
            "CUDA is not installed, so NVIDIA builds stop at IR and have no machine code to read."
        )


def run(project: Project) -> int:
    _compare_code(project)
    _describe_cases(project)
    solver.benchmark(project)
    sums.benchmark(project)
    build_time.benchmark(project)
    if shutil.which("micromamba"):
        opencl.benchmark(project)
        if compilers.has_cuda(project):
            launch.benchmark(project)
    gpus = running.installed_gpus(project)
    if not gpus:
        print("There is no GPU, so speed is not measured. For another machine, use --bundle DIR.")
        return 0
    folder = project.build / "bench"
    bundle.write(project, folder / "bundle", gpus[0])
    return subprocess.run([folder / "bundle/run", "--out", folder]).returncode
