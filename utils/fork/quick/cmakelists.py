"""Reading from LLVM's CMakeLists.txt what the quick build must know to agree with them."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..process import ForkError


@dataclass(frozen=True)
class Library:
    archive: str
    sources: tuple[str, ...]


@dataclass(frozen=True)
class Generated:
    """A header that TableGen writes and Debian does not ship."""

    path: str
    tool: str
    source: str
    flags: tuple[str, ...]


def _calls(tree: Path, folder: Path) -> Iterator[tuple[str, list[str]]]:
    file = tree / folder / "CMakeLists.txt"
    text = re.sub(r"#.*", "", file.read_text()) if file.exists() else ""
    for name, arguments in re.findall(r"(\w+)\s*\(([^()]*)\)", text):
        yield name, arguments.split()


def library_of(tree: Path, source: str) -> Library:
    for folder in Path(source).parents:
        calls = list(_calls(tree, folder))
        listed = str(Path(source).relative_to(folder))
        if not any(listed in arguments for _, arguments in calls):
            continue
        libraries = [c for c in calls if re.fullmatch(r"add_\w*library|add_llvm_target", c[0])]
        # A source that no library names directly is in a variable that the first one uses.
        for call, arguments in [c for c in libraries if listed in c[1]] or libraries:
            prefix = "LLVM" if call == "add_llvm_target" else ""
            sources = [a for a in arguments if a.endswith((".cpp", ".c"))]
            return Library(f"lib{prefix}{arguments[0]}.a", tuple(f"{folder}/{s}" for s in sources))
    raise ForkError(f"{source} is in no library of any CMakeLists.txt; add it to one")


def include_folders(source: str) -> list[Path]:
    """Where the private headers of `source` are."""
    return list(Path(source).parents[:-2]) or [Path(source).parent]


def _included_names(tree: Path, source: str) -> set[str]:
    """The file names that `source` includes, itself or through private headers."""
    files = [tree / source]
    names = set()
    for file in files:
        # The main function of some tools is generated, and is not in the tree.
        text = file.read_text() if file.exists() else ""
        for name in re.findall(r'#\s*include "(.*?)"', text):
            names.add(Path(name).name)
            folders = (file.parent, *(tree / folder for folder in include_folders(source)))
            headers = {(folder / name).resolve() for folder in folders}
            files += [header for header in headers if header.is_file() and header not in files]
    return names


def generated_for(tree: Path, source: str) -> list[Generated]:
    """The private generated headers that `source` includes. A back end's others take minutes."""
    result = []
    for folder in include_folders(source):
        definitions = ""
        for call, arguments in _calls(tree, folder):
            if call == "set" and arguments[0] == "LLVM_TARGET_DEFINITIONS":
                definitions = arguments[1]
            elif call == "tablegen" and arguments[0] == "LLVM":
                path, flags = f"{folder}/{arguments[1]}", tuple(arguments[2:])
                result.append(Generated(path, "llvm-tblgen", f"{folder}/{definitions}", flags))
            elif call == "clang_tablegen" and arguments[0].endswith(".inc"):
                name = arguments[arguments.index("SOURCE") + 1]
                table = os.path.normpath(folder / name.removeprefix("${CMAKE_CURRENT_SOURCE_DIR}/"))
                flags = (arguments[1],)
                result.append(Generated(f"{folder}/{arguments[0]}", "clang-tblgen", table, flags))
    included = _included_names(tree, source) if result else set()
    return [header for header in result if Path(header.path).name in included]
