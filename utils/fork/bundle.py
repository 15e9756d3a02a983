"""./fork bench --bundle: the benchmark and the reduction tests, built to run elsewhere."""

import json
import os
import re
import shutil
import tarfile
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from . import compilers, conda
from .compilers import JIT, REPRODUCIBLE
from .process import ForkError, capture, say
from .project import Project

MAX_BYTES = 55 << 20

# The builds of benchmarks/openmp.cpp: the compiler, and its flags.
_BUILDS = {
    "ours": (compilers.ours, []),
    # Stock gives each thread all 256 bins, and a larger histogram could use up the whole visit.
    "stock": (compilers.stock, ["-DLARGEST_HISTOGRAM_LOG=24"]),
    "ours, 1 in the file": (compilers.ours, ["-DREDUCTIONS=1"]),
    "stock, 1 in the file": (compilers.stock, ["-DREDUCTIONS=1"]),
    "ours, 64 in the file": (compilers.ours, ["-DREDUCTIONS=64"]),
    "stock, 64 in the file": (compilers.stock, ["-DREDUCTIONS=64"]),
    **{
        f"-openmp-tile-bytes={size}": (compilers.ours, ["-mllvm", f"-openmp-tile-bytes={size}"])
        for size in (32, 128)
    },
    **{
        f"thread_limit({size})": (compilers.ours, [f"-DCLAUSES=thread_limit({size})"])
        for size in (256, 512)
    },
    **{
        option: (compilers.ours, ["-mllvm", option])
        for option in ("-openmp-reduction-finish=ordered", "-openmp-reduction-finish=atomic")
    },
}
# Atomics on host memory would cross the bus, one for each team.
_BUILD_SETTINGS = {"-openmp-reduction-finish=atomic": "LIBOMPTARGET_REDUCTION_HOST_BYTES=0"}
# The builds that measure a solver's loops too, in a program of their own.
_SOLVER_BUILDS = ("ours", "stock", "-openmp-tile-bytes=32", "-openmp-tile-bytes=128")
# Further runs of the first build.
_SETTINGS = (
    "LIBOMPTARGET_REDUCTION_WAVES=2",
    "LIBOMPTARGET_REDUCTION_WAVES=4",
    "LIBOMPTARGET_REDUCTION_HOST_BYTES=0",
    "LIBOMPTARGET_REDUCTION_ONE_TEAM=16384",
    "LIBOMPTARGET_CUDA_STREAM_BUSYWAIT=0",
    "LIBOMPTARGET_CUDA_POLL_WORD=1",
)
# These must be the other machine's own, as its loader is.
_GLIBC = re.compile(r"lib(c|m|dl|rt|pthread)\.so")


def _self_checking_tests(project: Project) -> list[Path]:
    """The tests whose exit status says it all, so that they need no lit."""
    sources = sorted((project.tree / "offload/test/reduction").glob("*.c*"))
    return [source for source in sources if "return report();" in source.read_text()]


def _build(
    compiler: compilers.Compiler, arch: str, source: Path, flags: list[str], output: Path
) -> None:
    mode = ["--driver-mode=g++"] if source.suffix == ".cpp" else []
    # With no run path, a program finds only the libraries of the bundle.
    common = ["-O2", "-s", "-fno-rtlib-add-rpath", "-Wl,--as-needed", "-latomic", "-lm"]
    compiler.build(arch, [*mode, source, *common, *flags], output)


def _build_fortran(project: Project, arch: str, flags: list[str], output: Path) -> None:
    sources, kernel = project.root / "benchmarks", output.with_suffix(".o")
    compilers.flang(project).build(arch, ["-O2", "-c", *flags, sources / "dot.f90"], kernel)
    flags = ["-DFORTRAN", str(kernel), *flags]
    _build(compilers.ours(project), arch, sources / "openmp.cpp", flags, output)
    kernel.unlink()


def _build_cuda(project: Project, arch: str, flags: list[str], output: Path) -> None:
    nvcc = f"{compilers.cuda_path(project)}/bin/nvcc"
    source = project.root / "benchmarks/cub.cu"
    capture([nvcc, "-O3", "-std=c++17", f"-arch={arch}", source, *flags, "-o", output])


def reproducible_cub_flags(project: Project) -> list[str]:
    """The CUB of CUDA 13.0 has no reproducible sum, so a newer one comes first on the path."""
    headers = project.build / "cccl/include/cccl"
    if not headers.is_dir():
        conda.add(project.build / "cccl", ["cccl=3.2"])
    return ["-DREPRODUCIBLE", f"-I{headers}"]


def _plan(
    project: Project, arch: str, folder: Path, virtual: bool
) -> tuple[dict[str, object], list[Callable[[], None]]]:
    """The manifest's entry for the programs of one kind of device, and the jobs that build them."""
    folder.mkdir()
    jit = [JIT] if virtual else []
    jobs: list[Callable[[], None]] = []
    benchmarks = []
    source = project.root / "benchmarks/openmp.cpp"
    loops = source.with_name("solver_loops")
    for index, (name, (compiler, flags)) in enumerate(_BUILDS.items()):
        program = folder / f"bench{index}"
        jobs.append(partial(_build, compiler(project), arch, source, [*flags, *jit], program))
        setting = _BUILD_SETTINGS.get(name, "")
        benchmarks.append({"name": name, "program": program.name, "setting": setting})
        if name in _SOLVER_BUILDS:
            program = folder / f"solver{index}"
            solver = ["-DSOLVER", f"{loops}.cpp", *flags, *jit]
            jobs.append(partial(_build, compiler(project), arch, source, solver, program))
            benchmarks.append({"name": name, "program": program.name})
    jobs.append(partial(_build_fortran, project, arch, jit, folder / "fortran"))
    benchmarks.append({"name": "dot product in Fortran", "program": "fortran"})
    ours = compilers.ours(project)
    flags = ["-DREPRODUCIBLE", *REPRODUCIBLE, *jit]
    jobs.append(partial(_build, ours, arch, source, flags, folder / "sums"))
    benchmarks.append({"name": "ours", "program": "sums"})
    if arch.startswith("sm_") and not virtual:
        for name, flags in {
            "cub": [],
            "cuda-solver": ["-DSOLVER", f"{loops}.cu"],
            "cub-sums": reproducible_cub_flags(project),
        }.items():
            jobs.append(partial(_build_cuda, project, arch, flags, folder / name))
            benchmarks.append({"name": "CUDA", "program": name})
    benchmarks += [{"name": line, "program": "bench0", "setting": line} for line in _SETTINGS]

    tests = _self_checking_tests(project)
    for test in tests:
        flags = [*jit, *REPRODUCIBLE] if " ".join(REPRODUCIBLE) in test.read_text() else jit
        jobs.append(partial(_build, ours, arch, test, flags, folder / test.stem))
    return {"benchmarks": benchmarks, "tests": [test.stem for test in tests]}, jobs


def _libraries(project: Project) -> dict[str, Path]:
    """What the programs load, by the name that they ask for."""
    folder = project.toolchain / "lib"
    names = (f"libomptarget.so.{project.soversion}", "libomp.so.5", "libomptarget.vgpu.so")
    roots = [folder / name for name in names]
    listing = capture(["ldd", *roots]).decode()
    found = {name: Path(path) for name, path in re.findall(r"(\S+) => (\S+)", listing)}
    found |= {root.name: root for root in roots}
    atomic = capture([project.toolchain / "bin/clang", "-print-file-name=libatomic.so"])
    found["libatomic.so.1"] = Path(atomic.decode().strip())
    return {name: path.resolve() for name, path in found.items() if not _GLIBC.match(name)}


def _pack(archive: Path, files: Iterable[tuple[str, Path]]) -> None:
    """Two names of one file stay one file, or the loader would load it twice."""
    names: dict[Path, str] = {}
    with tarfile.open(archive, "w:xz") as tar:
        for name, path in files:
            member = tarfile.TarInfo(name)
            member.mode = 0o755
            if names.setdefault(path, name) != name:
                member.type, member.linkname = tarfile.SYMTYPE, names[path]
                tar.addfile(member)
                continue
            member.size = path.stat().st_size
            with path.open("rb") as file:
                tar.addfile(member, file)


def write(project: Project, folder: Path, arch: str) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / "manifest.json").exists():
        raise ForkError(f"{folder} is neither empty nor a bundle")
    if arch.startswith("sm_") and not compilers.has_cuda(project):
        raise ForkError(f"a bundle for {arch} needs the CUDA toolkit, for ptxas, nvcc and CUB")

    with tempfile.TemporaryDirectory() as temporary:
        built, packed = Path(temporary, "built"), Path(temporary, "packed")
        built.mkdir()
        packed.mkdir()
        libraries = _libraries(project).items()
        minor = int(dict(libraries)["libstdc++.so.6"].suffix.lstrip("."))
        manifest: dict[str, object] = {"arch": arch, "libstdc++": minor}
        jobs: list[Callable[[], None]] = [partial(_pack, packed / "libraries.tar.xz", libraries)]
        for kind in ("gpu", "virtual"):
            manifest[kind], more = _plan(project, arch, built / kind, kind == "virtual")
            jobs += more
        say(f"building {len(jobs) - 1} programs for {arch}")
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(lambda job: job(), jobs))
        programs = ((str(path.relative_to(built)), path) for path in sorted(built.glob("*/*")))
        _pack(packed / "programs.tar.xz", programs)

        (packed / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")
        shutil.copy(project.root / "benchmarks/run.py", packed / "run")
        for name in ("machine.py", "report.py", "plot.py", "results.py"):
            shutil.copy(project.root / "benchmarks" / name, packed)
        shutil.copy(project.root / "LICENSE.TXT", packed)
        size = sum(file.stat().st_size for file in packed.iterdir())
        if size > MAX_BYTES:
            raise ForkError(f"the bundle has {size >> 20} MiB; the limit is {MAX_BYTES >> 20}")
        shutil.copytree(packed, folder, dirs_exist_ok=True)
    say(f"wrote {size / (1 << 20):.1f} MiB; on the other machine, start {folder / 'run'}")
