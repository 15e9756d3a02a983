"""./fork test: the suites, and the count at the end."""

import io
import os
import re
import unittest
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from . import compilers, lit, opencl, unit
from .git import Git
from .process import say
from .project import Project

# Upstream's tests of the code that the series changes. Each suite also has the tests that the
# series adds or edits in its subproject, wherever those are.
_UPSTREAM = {
    "llvm": ["llvm/test/CodeGen/NVPTX", "llvm/test/Transforms/OpenMP"],
    "clang": [
        "clang/test/Driver/amdgpu-openmp-toolchain.c",
        "clang/test/Driver/cuda-options.cu",
        "clang/test/Driver/fopenmp.c",
        "clang/test/Driver/linker-wrapper-libs.c",
        "clang/test/Driver/linker-wrapper.c",
        "clang/test/Driver/openmp-offload-gpu.c",
        "clang/test/Driver/openmp-offload-jit.c",
    ],
    "mlir": [],
    "flang": [
        "flang/test/Driver/omp-driver-offload.f90",
        "flang/test/Integration/OpenMP",
        "flang/test/Lower/OpenMP",
    ],
    "openmp": [],
    "offload": ["offload/test"],
    "opencl": ["offload/opencl/test"],
}
# The rest of clang/test/OpenMP is about the host, and takes four times as long.
_CLANG_OFFLOAD_TEST = re.compile(r"RUN:.*(nvptx|amdgcn)|omp target.*reduction")
SUITES = ("fork", "unit", *_UPSTREAM)


def _unit_tests(project: Project) -> list[str]:
    added = Git(project.tree).added()
    return sorted(p for p in added if p.startswith(f"{unit.FOLDER}/") and p.endswith(".cpp"))


def _suite_paths(project: Project, suite: str) -> list[str]:
    upstream = _UPSTREAM[suite]
    if suite == "clang":
        upstream = upstream + [
            str(file.relative_to(project.tree))
            for file in sorted((project.tree / "clang/test/OpenMP").glob("*.c*"))
            if _CLANG_OFFLOAD_TEST.search(file.read_text())
        ]
    if suite == "mlir":
        files = (project.tree / "mlir/test/Target/LLVMIR").glob("*.mlir")
        names = sorted(file.name for file in files if file.name.startswith(("omp", "openmp")))
        upstream = [f"mlir/test/Target/LLVMIR/{name}" for name in names]
    return upstream + sorted(
        path
        for path in Git(project.tree).touched()
        if path.startswith("openmp/runtime/test/" if suite == "openmp" else f"{suite}/test/")
        and path.endswith((".c", ".cpp", ".ll", ".mlir", ".fir", ".f90"))
        and "/Inputs/" not in path
        and not any(f"{path}/".startswith(f"{other}/") for other in upstream)
        and (project.tree / path).exists()
    )


def _run_python_file(file: Path) -> Counter[str]:
    tests = unittest.defaultTestLoader.discover(str(file.parent), file.name)
    output = io.StringIO()
    result = unittest.TextTestRunner(stream=output, buffer=True).run(tests)
    print(f"{file.name}: {output.getvalue()}", flush=True)
    # A test with several failing subtests is one failure.
    problems = (test for test, _ in (*result.failures, *result.errors))
    failed = len({getattr(test, "test_case", test).id() for test in problems})
    skipped = len(result.skipped)
    return Counter(
        passed=max(result.testsRun - failed - skipped, 0), failed=failed, skipped=skipped
    )


def _run_python_tests(project: Project, assertions: bool) -> Counter[str]:
    # Fetch these before several files want them at once.
    compilers.stock(project)
    opencl.install_driver(project)
    files = sorted((project.root / "utils/tests").glob("test_*.py"))
    if assertions:
        # ./fork run would take them out of the toolchain, under the other tests.
        files.remove(project.root / "utils/tests/test_run.py")
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return sum(pool.map(_run_python_file, files), Counter[str]())


def run(project: Project, only: list[str], *, assertions: bool = False) -> int:
    totals: Counter[str] = Counter()
    paths = []
    for name in only or SUITES:
        if name not in SUITES:
            paths.append(os.path.normpath(name).removeprefix("llvm-project/"))
            continue
        say(f"running the {name} tests")
        if name == "fork":
            totals += _run_python_tests(project, assertions)
        elif name == "unit":
            totals += unit.run(project, _unit_tests(project))
        else:
            totals += lit.run(project, _suite_paths(project, name))
    units = [path for path in paths if path.startswith(unit.FOLDER)]
    totals += unit.run(project, units)
    totals += lit.run(project, [path for path in paths if path not in units])
    if totals["skipped"]:
        print(f"{totals['skipped']} tests do not apply to this build or target")
    print(f"{totals['passed']} passed, {totals['failed']} failed")
    return 0 if totals["passed"] and not totals["failed"] else 1
