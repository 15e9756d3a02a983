"""./fork lint: the formatters, linters and type checker, on all that the repository holds."""

import json
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain
from pathlib import Path

from . import conda, debian, series, unit
from .process import Command, capture, say, write_if_changed
from .project import Project
from .quick import runtimes
from .quick.graph import compiler_flags

_OWN_FOLDERS = (
    "benchmarks",
    "examples",
    "utils/fork/cluster",
    "utils/fork/tidy",
    "utils/tests/inputs",
)
_PLUGIN = "utils/fork/tidy/OwnCode.cpp"
# A test's comments hold its commands and expectations, which must not be rewrapped.
_TEST_STYLE = "--style={BasedOnStyle: LLVM, ReflowComments: false}"


def _follows_mlir(project: Project, file: Path) -> bool:
    """Whether `file` is in a subproject with MLIR's layout of templates and names."""
    return any(file.is_relative_to(project.tree / name) for name in ("mlir", "flang"))


@cache
def _tidy_config(project: Project, file: Path) -> str:
    config = (project.root / ".clang-tidy").read_text()
    if {"Parser", "Semantics"} & set(file.parts) and _follows_mlir(project, file):
        # Flang's front end has names of its own style.
        config = config.replace("FunctionCase: camelBack", "FunctionCase: CamelCase")
    if _follows_mlir(project, file):
        config += "  readability-identifier-naming.PrivateMemberIgnoredRegexp: '[a-z][A-Za-z]*_'\n"
        return re.sub(r"((?:Member|Parameter|Variable)Case): CamelCase", r"\1: camelBack", config)
    return config


def _parse_flags(project: Project, file: Path, runtime_commands: dict[Path, str]) -> list[str]:
    """The flags with which clang-tidy can parse `file`."""
    tree = project.tree
    resources = f"-resource-dir={project.toolchain}/lib/clang/{project.major}"
    gtest = unit.framework_flags(project) if "unittests" in file.parts else []
    if file in runtime_commands:
        words = shlex.split(runtime_commands[file])
        kept = [word for word in words if word.startswith(("-I", "-id", "-D", "-std", "-fno-"))]
        return [*kept, "-Wno-macro-redefined", resources, *gtest]
    if file == project.root / _PLUGIN:
        return compiler_flags(project)
    if "test" in file.parts or not file.is_relative_to(tree):
        version = re.findall(r"-fopenmp-version=\d+", file.read_text())[-1:]
        mpi = "-isystem/usr/lib/x86_64-linux-gnu/openmpi/include"
        return ["-fopenmp", *version, "-Wno-openmp-mapping", resources, mpi]
    flags = [*compiler_flags(project), f"-I{tree}/llvm/include", f"-I{tree}/clang/include", *gtest]
    if _follows_mlir(project, file):
        flags += [f"-I{tree}/mlir/include", f"-I{tree}/flang/include", "-DFLANG_LITTLE_ENDIAN=1"]
        flags += [f"-I{file.parent.parent}", "-Wno-deprecated-declarations"]
    if "FortranRTL" in file.parts:
        flags += [f"-I{tree}/flang/{folder}" for folder in ("include", "runtime")]
        flags += ["-DFLANG_LITTLE_ENDIAN=1", "-DRT_USE_PSEUDO_FILE_UNIT", "-DRT_USE_PSEUDO_LOCK"]
    if "DeviceRTL" in file.parts:
        device = ["-fopenmp", "-DOMPTARGET_DEVICE_RUNTIME", "-DSHARED_SCRATCHPAD_SIZE=512"]
        flags += [*device, f"-I{tree}/offload/DeviceRTL/include", f"-I{tree}/offload/include"]
    return flags


def _group(files: list[Path], project: Project) -> list[list[Path]]:
    """Nearly all of clang-tidy's time goes into LLVM's headers, so a folder's files share them."""
    groups: dict[Path, list[Path]] = {}
    for file in files:
        is_test = "test" in file.parts or file.is_relative_to(project.tree / unit.FOLDER)
        is_program = is_test or not file.is_relative_to(project.tree)
        # Clang and LLVM have classes of the same names.
        clashes = "CodeGen" in file.parts and "using namespace llvm;" in file.read_text()
        groups.setdefault(file if is_program or clashes else file.parent, []).append(file)
    # Flang's take the longest, and so start first.
    return sorted(groups.values(), key=lambda group: ("flang" not in group[0].parts, -len(group)))


def _unite(project: Project, group: list[Path]) -> Path:
    if len(group) == 1:
        return group[0]
    file = project.build / "lint" / group[0].relative_to(project.tree)
    lines = (f'#include "{part}" // NOLINT\n#undef DEBUG_TYPE\n' for part in group)
    write_if_changed(file, "".join(lines).encode())
    return file


def _build_plugin(project: Project) -> Path:
    plugin = project.build / "lint/OwnCode.so"
    plugin.parent.mkdir(exist_ok=True)
    flags = [*compiler_flags(project), "-O0", "-shared", "-o", str(plugin)]
    capture([project.stock / "bin/clang++", *flags, project.root / _PLUGIN])
    return plugin


def _cpp_checks(project: Project, fix: bool) -> list[Command]:
    tools = project.stock / "bin"
    added = (path for topic in series.parse(series.read(project.root)) for path in topic.added)
    files = [project.tree / path for path in added]
    files += (file for folder in _OWN_FOLDERS for file in (project.root / folder).iterdir())
    files = [file for file in files if file.suffix in (".c", ".cpp", ".cu", ".h")]
    tests = [file for file in files if "test" in file.parts]
    formatter: Command = [tools / "clang-format", *(["-i"] if fix else ["--dry-run", "-Werror"])]
    like_mlir = [file for file in files if _follows_mlir(project, file) and file not in tests]
    checks: list[Command] = [
        [*formatter, "--style=LLVM", *(file for file in files if file not in tests + like_mlir)],
        [*formatter, "--style=file", *like_mlir],
        [*formatter, _TEST_STYLE, *tests],
    ]
    if fix:
        return checks

    database = json.loads(capture(["ninja", "-C", runtimes.folder(project), "-t", "compdb"]))
    commands = {Path(e["file"]): e["command"] for e in database if e["output"].endswith(".cpp.o")}
    # CMake compiles groups of the virtual GPU's files as one source each.
    for entry in database:
        if entry["output"].endswith(".cxx.o"):
            parts = re.findall(r'#include "(.*)"', Path(entry["file"]).read_text())
            commands |= dict.fromkeys(map(Path, parts), entry["command"])
    # CUDA sources do not parse without the toolkit.
    groups = _group([file for file in files if file.suffix in (".c", ".cpp")], project)
    # With our libclang-cpp, it parses the constructs that stock lacks.
    library_path = f"LD_LIBRARY_PATH={project.toolchain}/lib"
    clang_tidy: Command = [tools / "clang-tidy", f"--load={_build_plugin(project)}"]
    tidy: list[Command] = []
    for group in groups:
        first = group[0]
        own = (file for file in files if file.suffix == ".h" or file in group)
        config = _tidy_config(project, first)
        shown = [file for file in own if _tidy_config(project, file) == config]
        flags = [f"--header-filter={'|'.join(map(str, shown))}", "--quiet"]
        flags.append(f"--config={config}")
        # A folder's files may belong to several libraries, and need the flags of all.
        each = (_parse_flags(project, file, commands) for file in group)
        parse = list(dict.fromkeys(chain.from_iterable(each)))
        env = ["env", library_path, "LINT_FILES=" + "\n".join(map(str, shown))]
        tidy.append([*env, *clang_tidy, *flags, _unite(project, group), "--", *parse])
    return checks + tidy


def run(project: Project, fix: bool) -> int:
    linters = [f"clang-{tool}-{project.major}" for tool in ("format", "tidy")]
    debian.install([*linters, "libopenmpi-dev"])
    tools = conda.install(project.build / "deps", ["ruff=0.16", "mypy"], ["ruff", "mypy"])
    python: list[Command] = [[tools / "ruff", "format", "--quiet"]]
    if not fix:
        python = [[*python[0], "--diff"], [tools / "ruff", "check", "--quiet"], [tools / "mypy"]]
    checks = [*python, *_cpp_checks(project, fix)]

    def passes(command: Command) -> bool:
        done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
        if done.returncode:
            print(done.stdout + done.stderr, end="", flush=True)
        return done.returncode == 0

    say(f"running {len(checks)} {'formatters' if fix else 'checks'}")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = list(pool.map(passes, checks)).count(False)
    print(f"lint: {failed} of {len(checks)} failed" if failed else "lint: clean")
    return 1 if failed else 0
