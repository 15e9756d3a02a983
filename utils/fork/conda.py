"""Programs that Debian does not have, from conda-forge."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from .process import ForkError, show


def add(prefix: Path, packages: Sequence[str]) -> None:
    if not shutil.which("micromamba"):
        raise ForkError(f"{' and '.join(packages)} come from conda-forge; install micromamba")
    action = "install" if (prefix / "conda-meta").is_dir() else "create"
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    show(["micromamba", action, *options, "-p", prefix, *packages], "micromamba failed")


def install(prefix: Path, packages: Sequence[str], programs: Sequence[str]) -> Path:
    """Return the folder of `programs`, having installed `packages` if one is missing."""
    if not all((prefix / "bin" / name).exists() for name in programs):
        add(prefix, packages)
    return prefix / "bin"
