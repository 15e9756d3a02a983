"""Running programs, and telling the user what happens."""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

Command = Sequence[str | Path]


class ForkError(Exception):
    """A failure whose message is all that the user needs to see."""


def say(message: str) -> None:
    print(f"fork: {message}", file=sys.stderr, flush=True)


def capture(
    command: Command,
    *,
    cwd: Path | None = None,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    ok: Sequence[int] = (0,),
) -> bytes:
    """Return the command's output. On failure, raise an error with all that it printed."""
    done = subprocess.run(
        command, cwd=cwd, input=stdin, env={**os.environ, **(env or {})}, capture_output=True
    )
    if done.returncode not in ok:
        output = (done.stdout[-4000:] + done.stderr).decode(errors="replace").strip()
        raise ForkError(f"`{shlex.join(map(str, command))}` failed:\n{output}")
    return done.stdout


def show(command: Command, failure: str, *, env: Mapping[str, str] | None = None) -> None:
    """Run a command whose progress the user watches. Standard output stays clean."""
    done = subprocess.run(command, env={**os.environ, **(env or {})}, stdout=sys.__stderr__)
    if done.returncode:
        raise ForkError(failure)


def write_if_changed(path: Path, content: bytes) -> None:
    """Replace a file in one step, keeping its time stamp if it already holds `content`."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(content)
    partial.replace(path)
