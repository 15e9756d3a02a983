"""Which files the quick build must compile, and which edits it must refuse.

Every object that is not recompiled comes from Debian, built against upstream's headers. So an
edited header means recompiling all that includes it, or refusing: the two are never mixed.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from ..git import BASE, Git
from ..process import ForkError, write_if_changed
from ..project import Project
from .products import LIBRARY_FOLDERS, products

RESOURCE_HEADERS = "clang/lib/Headers/"
OPTIONS = "clang/include/clang/Driver/Options.td"
OPTIONS_USER = "clang/lib/Driver/DriverOptions.cpp"
# A file takes about 15 s, so this many add five minutes on two cores.
DEPENDENT_LIMIT = 40

_INCLUDE_FOLDERS = tuple(f"{p}/include/" for p in ("llvm", "clang", "lld", "mlir", "flang"))
_SOURCES = (".cpp", ".c")
_HEADERS = (".h", ".def", ".inc")
_INERT = (".txt", ".md", ".rst", ".cmake", ".modulemap")
_TESTS = re.compile(r"[^/]+/(test|unittests|docs|examples)/")
# Code that ends up in programs, with no way to rebuild it here.
_PREBUILT = ("flang/runtime/", "flang/module/", "polly/lib/", "polly/include/")
# Without NDEBUG these define the option -debug-only, and print what -stats asks for.
_DEBUG_SUPPORT = ("llvm/lib/Support/Debug.cpp", "llvm/lib/Support/Statistic.cpp")
_TABLEGEN = ("llvm/lib/TableGen/", "llvm/utils/TableGen/", "clang/utils/TableGen/")


@dataclass(frozen=True)
class Changes:
    sources: list[str]  # To compile: edited, new, or including an edited header.
    headers: list[str]  # Edited or new.
    resources: list[str]  # Clang's own headers, which are copied.
    with_assertions: frozenset[str]  # The sources to compile without NDEBUG.


def refuse(path: str, why: str) -> ForkError:
    return ForkError(
        f"the quick build cannot honour the change to {path}: {why}. Put the change in a new "
        "file, or use ./fork build --from-source"
    )


def _includers(git: Git, headers: set[str], folders: list[str]) -> set[str]:
    """The files that may include one of `headers` directly."""
    found: set[str] = set()
    public = {h.split("/include/")[1] for h in headers if h.startswith(_INCLUDE_FOLDERS)}
    searches = [(folders, [f"{name}{end}" for name in public for end in '">'])]
    for header in headers:
        if not header.startswith(_INCLUDE_FOLDERS):
            # A private header is visible within its library's top folder, such as clang/lib/Sema.
            depth = 4 if header.startswith("llvm/lib/Target/") else 3
            scope = "/".join(Path(header).parent.parts[:depth])
            searches.append(([scope], [f'{start}{Path(header).name}"' for start in '"/']))
    for scope_folders, texts in searches:
        if texts:
            patterns = [argument for text in texts for argument in ("-e", text)]
            grep = ["-l", "-F", "--untracked", *patterns, "--", *scope_folders]
            found.update(git.records("grep", *grep, ok=(0, 1)))
    return {path for path in found if not _TESTS.match(path)}


def _dependents(project: Project, header: str, folders: list[str]) -> list[str]:
    """The sources that include `header`, directly or not."""
    # Only a changed file can gain an include, and that is recompiled anyway: so cache for good.
    cache = project.build / "quick/dependents" / f"{header}.json"
    if cache.exists():
        return list(json.loads(cache.read_text()))
    seen, frontier = {header}, {header}
    sources: list[str] = []
    while frontier:
        found = _includers(Git(project.tree), frontier, folders) - seen
        seen |= found
        sources += sorted(path for path in found if path.endswith(_SOURCES))
        frontier = {path for path in found if path.endswith(_HEADERS)}
        if len(sources) > DEPENDENT_LIMIT:
            raise refuse(
                header,
                f"more than {DEPENDENT_LIMIT} prebuilt files include it ({sources[0]} is one)",
            )
    write_if_changed(cache, json.dumps(sources).encode())
    return sources


def find_changes(project: Project, *, assertions: bool = False) -> Changes:
    git = Git(project.tree)
    tools = [f"{product.folder}/" for product in products(project) if product.folder]
    folders = [*_INCLUDE_FOLDERS, *LIBRARY_FOLDERS, *tools]
    paths = sorted(git.touched())
    paths = [
        path
        for path in paths
        if path.startswith((*folders, *_PREBUILT, *_TABLEGEN))
        and not _TESTS.match(path)
        and not path.endswith(_INERT)
    ]
    upstream = git.entries(BASE, paths)
    sources, headers, resources = set(), [], []
    for path in paths:
        if not (project.tree / path).exists():
            if path in upstream:
                raise refuse(path, "Debian's libraries still hold the deleted file")
        elif path.startswith(_PREBUILT):
            raise refuse(path, "that part of LLVM is taken from Debian as it is")
        elif path == OPTIONS:
            sources.add(OPTIONS_USER)
        elif path.startswith(_TABLEGEN) or path.endswith((".td", ".in")):
            raise refuse(path, "it changes generated headers that prebuilt files include")
        elif path.startswith(RESOURCE_HEADERS):
            resources.append(path)
        elif path.endswith(_SOURCES):
            sources.add(path)
        elif path.endswith(_HEADERS):
            headers.append(path)
            if path in upstream:
                dependents = _dependents(project, path, folders)
                sources.update(d for d in dependents if (project.tree / d).exists())
        elif path in upstream:
            raise refuse(path, "it compiles only C and C++")
    for source in sources:
        if b'"llvm/Config/config.h"' in (project.tree / source).read_bytes():
            raise refuse(source, "it includes llvm/Config/config.h, which Debian does not ship")
    # NDEBUG changes the layout of some of upstream's private classes, which its files share with
    # Debian's objects. So only new files lose it.
    checked = frozenset({*(sources & git.added()), *_DEBUG_SUPPORT} if assertions else ())
    return Changes(sorted(sources | checked), headers, resources, checked)
