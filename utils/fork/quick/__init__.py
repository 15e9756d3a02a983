"""The quick build: compile what the series touches, and relink Debian's LLVM around it."""

import os
import re

from .. import debian
from ..process import ForkError, say, show, write_if_changed
from ..project import Project
from . import runtimes
from .changes import find_changes
from .graph import WITHOUT_FORTRAN, Graph


def check_location(project: Project) -> None:
    if odd := re.search(r"[^\w/.+@~-]", str(project.root)):
        raise ForkError(
            f"LLVM's build and tests fail in a path with {odd[0]!r} in it; "
            f"move {project.root} to a plainer one"
        )


def ninja_jobs() -> str:
    """One job a core, but no more than memory allows for the largest compiler files."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return f"-j{max(1, min(len(os.sched_getaffinity(0)), memory // (3 << 30)))}"


def build(project: Project, *, fortran: bool = True, assertions: bool = False) -> None:
    version = debian.stock_version(project)
    graph = Graph(project, find_changes(project, assertions=assertions), version)
    write_if_changed(graph.folder / "build.ninja", graph.render().encode())
    ninja = ["ninja", ninja_jobs()]
    say("building the compilers")
    targets = [] if fortran else [WITHOUT_FORTRAN]
    show([*ninja, "-C", graph.folder, *targets], "the compilers did not build")
    runtimes.build(project, ninja, sorted(graph.patched.values()), assertions=assertions)
    say(f"the toolchain is in {project.toolchain}")
