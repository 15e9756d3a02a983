"""The one TableGen file that the quick build takes: the driver's options.

Prebuilt files hold the options' numbers, but only one source holds the table that says which
driver accepts each. So that source is recompiled, if flang's options are all that changed.
"""

import re
from pathlib import Path

from ..process import Command, capture, write_if_changed
from ..project import Project
from .changes import OPTIONS, refuse

_HEADER = "clang/Driver/Options.inc"


def _without_flang(table: bytes) -> bytes:
    return re.sub(rb" \| FlangOption\b", b"", table)


def write_table(project: Project, folder: Path) -> Path:
    """Generate the table, and return the folder to include it from."""
    definitions = (project.tree / OPTIONS).read_bytes()
    source = folder / Path(OPTIONS).name
    if not source.exists() or source.read_bytes() != definitions:
        tablegen: Command = [project.stock / "bin/llvm-tblgen", f"-I{project.stock}/include"]
        table = capture([*tablegen, "-gen-opt-parser-defs", project.tree / OPTIONS])
        installed = (project.stock / "include" / _HEADER).read_bytes()
        if _without_flang(table) != _without_flang(installed):
            raise refuse(OPTIONS, "it does more than let flang accept an option")
        write_if_changed(folder / _HEADER, table)
        write_if_changed(source, definitions)
    return folder
