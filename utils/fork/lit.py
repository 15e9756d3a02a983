"""Running LLVM's lit suites on the quick build, which has no CMake tree for the compilers."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from . import opencl
from .process import ForkError, capture, write_if_changed
from .project import Project
from .quick import runtimes

_SUBPROJECTS = ("llvm", "clang", "mlir", "flang", "openmp/runtime", "offload", "offload/opencl")


def _tools(project: Project) -> Path:
    """A folder of the toolchain's programs, and of stock's for those that it lacks."""
    folder = project.build / "test/bin"
    folder.mkdir(parents=True, exist_ok=True)
    for prefix in (project.stock, project.toolchain):
        for tool in (prefix / "bin").iterdir():
            (folder / tool.name).unlink(missing_ok=True)
            (folder / tool.name).symlink_to(tool)
    return folder


def _configure(project: Project, subproject: str) -> Path:
    """Fill in upstream's site configuration, and return the folder that holds it."""
    config = project.stock / "bin/llvm-config"
    triple, targets = capture([config, "--host-target", "--targets-built"]).decode().splitlines()
    tools, binary = _tools(project), project.build / "test" / subproject
    enabled = "LLVM_ENABLE_ZLIB LLVM_ENABLE_ZSTD LLVM_ENABLE_THREADS LLVM_LINK_LLVM_DYLIB"
    enabled += " CLANG_DEFAULT_PIE_ON_LINUX CLANG_ENABLE_STATIC_ANALYZER ENABLE_SHARED"
    values = dict.fromkeys(enabled.split(), "1") | {
        "LIT_SITE_CFG_IN_HEADER": "def path(p): return p",
        "LLVM_SOURCE_DIR": project.tree / "llvm",
        "CLANG_SOURCE_DIR": project.tree / "clang",
        "MLIR_SOURCE_DIR": project.tree / "mlir",
        "MLIR_BINARY_DIR": binary,
        "MLIR_TOOLS_DIR": tools,
        "FLANG_SOURCE_DIR": project.tree / "flang",
        "FLANG_BINARY_DIR": binary,
        "FLANG_TOOLS_DIR": tools,
        "FLANG_INTRINSIC_MODULES_DIR": project.toolchain / "include/flang",
        "LLVM_TOOL_OPENMP_BUILD": "TRUE",
        "PYTHON_EXECUTABLE": sys.executable,
        "LLVM_BINARY_DIR": binary,
        "CLANG_BINARY_DIR": binary,
        "LLVM_TOOLS_DIR": tools,
        "CURRENT_TOOLS_DIR": tools,
        "LLVM_LIBS_DIR": project.toolchain / "lib",
        "SHLIBDIR": project.toolchain / "lib",
        "SHLIBEXT": ".so",
        "LLVM_HOST_TRIPLE": triple,
        "LLVM_TARGET_TRIPLE": triple,
        "TARGETS_TO_BUILD": targets,
        "LLVM_NATIVE_ARCH": "X86",
        "GOLD_EXECUTABLE": "/usr/bin/ld.gold",
        "HOST_ARCH": "x86_64",
        "HOST_OS": "Linux",
        "LLVM_VERSION_MAJOR": project.major,
        "Python3_EXECUTABLE": sys.executable,
    }

    def fill(match: re.Match[str]) -> str:
        # What is not set is off: an empty string inside quotes, else zero.
        return match[1] + str(values.get(match[2], "0" if match[1] == "= " else ""))

    template = (project.tree / subproject / "test/lit.site.cfg.py.in").read_text()
    text = re.sub(r"(= |)@(\w+)@", fill, template)
    write_if_changed(binary / "test/lit.site.cfg.py", text.encode())
    return binary / "test"


def offload_targets(project: Project) -> list[Path]:
    """The host, the virtual GPUs, and any real GPU that CMake found."""
    configurations = (runtimes.folder(project) / "offload/test").glob("*/lit.site.cfg")
    # The host with LTO would only repeat the host, and take as long.
    repeats = re.compile(r"-linux-gnu-LTO$")
    return sorted(file.parent for file in configurations if not repeats.search(file.parent.name))


def locate(project: Project, paths: list[str]) -> list[Path]:
    """Where lit finds the tests at these monorepo paths: an offload test once for each target."""
    located = []
    roots: dict[str, list[Path]] = {}
    for path in paths:
        match = re.fullmatch(rf"({'|'.join(_SUBPROJECTS)})/test(?:/(.*))?", path)
        if not match or not (project.tree / path).exists():
            raise ForkError(f"{path} is no suite, and no test of {', '.join(_SUBPROJECTS)}")
        if match[1] == "offload/opencl":
            os.environ.update(opencl.install_driver(project))
            roots[match[1]] = [runtimes.folder(project) / "offload/opencl/test"]
        elif match[1] == "offload":
            roots["offload"] = offload_targets(project)
        elif match[1] == "openmp/runtime":
            roots[match[1]] = [runtimes.folder(project) / "openmp/runtime/test"]
        elif match[1] not in roots:
            roots[match[1]] = [_configure(project, match[1])]
        located += [root / (match[2] or "") for root in roots[match[1]]]
    return located


def run(project: Project, paths: list[str]) -> Counter[str]:
    """Run tests, and count how many "passed", "failed" and were "skipped"."""
    if not paths:
        return Counter()
    report = project.build / "test/report.json"
    tests = locate(project, paths)
    report.parent.mkdir(parents=True, exist_ok=True)
    report.unlink(missing_ok=True)
    lit = [sys.executable, str(project.tree / "llvm/utils/lit/lit.py")]
    subprocess.run([*lit, "--succinct", "--verbose", "--output", report, *tests])
    if not report.exists():
        raise ForkError(f"lit could not run {' '.join(paths)}")
    outcomes = {"PASS": "passed", "XFAIL": "passed", "UNSUPPORTED": "skipped"}
    results = json.loads(report.read_text())["tests"]
    return Counter(outcomes.get(result["code"], "failed") for result in results)
