"""The GoogleTest files that the series adds to llvm/unittests, each built as a program."""

import json
import subprocess
from collections import Counter
from pathlib import Path

from .process import ForkError, show, write_if_changed
from .project import Project
from .quick import ninja_jobs
from .quick.graph import compiler_flags

FOLDER = "llvm/unittests"
_FRAMEWORK = (
    "third-party/unittest/googletest/src/gtest-all.cc",
    "third-party/unittest/googlemock/src/gmock-all.cc",
    "third-party/unittest/UnitTestMain/TestMain.cpp",
)
_RULES = """
rule compile
  command = $clang $cxxflags -MD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
  description = Compiling $out
rule link
  command = $clang -fuse-ld=lld $in -o $out $ldflags
  description = Linking $out
"""


def framework_flags(project: Project) -> list[str]:
    """Where the headers of LLVM's copy of GoogleTest are."""
    root = project.tree / "third-party/unittest"
    folders = ("googletest", "googletest/include", "googlemock", "googlemock/include")
    return [f"-isystem{root / folder}" for folder in folders]


def _build(project: Project, sources: list[str]) -> list[Path]:
    folder, quick = project.build / "unit", project.build / "quick"
    flags = [*compiler_flags(project), "-O0", "-UNDEBUG", *framework_flags(project)]
    flags += ["-ivfsoverlay", f"{quick}/overlay.json"]
    library = project.toolchain / f"lib/libLLVM.so.{project.soversion}"
    text = f"clang = {project.stock}/bin/clang++\ncxxflags = {' '.join(flags)}\n"
    text += f"ldflags = {library} -Wl,-rpath,{library.parent}\n{_RULES}"
    for source in (*_FRAMEWORK, *sources):
        text += f"build {source}.o: compile {project.tree / source} | {quick}/replaced-headers\n"
    framework = " ".join(f"{source}.o" for source in _FRAMEWORK)
    programs = [source.removesuffix(".cpp") for source in sources]
    for program in programs:
        text += f"build {program}: link {program}.cpp.o {framework}\n"
    write_if_changed(folder / "build.ninja", text.encode())
    show(["ninja", ninja_jobs(), "-C", folder], "the unit tests did not build")
    return [folder / program for program in programs]


def _run_program(program: Path) -> Counter[str]:
    report = program.with_suffix(".json")
    report.unlink(missing_ok=True)
    done = subprocess.run([program, "--gtest_brief=1", f"--gtest_output=json:{report}"])
    counts: Counter[str] = Counter()
    for suite in json.loads(report.read_text())["testsuites"] if report.exists() else []:
        for test in suite["testsuite"]:
            ran = test["result"] == "COMPLETED"
            counts["failed" if "failures" in test else "passed" if ran else "skipped"] += 1
    if done.returncode and not counts["failed"]:
        print(f"{program.name} ended with status {done.returncode}", flush=True)
        counts["failed"] = 1
    return counts


def run(project: Project, sources: list[str]) -> Counter[str]:
    """Run the tests in these files, and count how many "passed", "failed" and were "skipped"."""
    for source in sources:
        if not source.endswith(".cpp") or not (project.tree / source).is_file():
            raise ForkError(f"{source} is no file of unit tests")
    programs = _build(project, sorted(set(sources))) if sources else []
    return sum(map(_run_program, programs), Counter[str]())
