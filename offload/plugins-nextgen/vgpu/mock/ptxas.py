#!/usr/bin/env python3
"""Run ptxas so that the cubin keeps the PTX, for the mock driver to run.

Link to this as `ptxas`, in a folder that has the real program as `real-ptxas`.
"""

import hashlib
import struct
import subprocess
import sys
import tempfile
from pathlib import Path


def with_own_text(ptx: bytes) -> bytes:
    """Add a variable that holds `ptx`, which nvlink then carries into the linked image."""
    padded = ptx + b" " * (-len(ptx) % 8)
    words = ",".join(hex(word) for (word,) in struct.iter_unpack("<Q", padded))
    name = f"__mock_ptx_{hashlib.sha256(ptx).hexdigest()}"
    return ptx + f"\n.weak .global .b64 {name}[{len(padded) // 8}] = {{{words}}};\n".encode()


def main() -> int:
    program, *arguments = sys.argv
    with tempfile.NamedTemporaryFile(suffix=".s") as copy:
        for index, argument in enumerate(arguments):
            if argument.endswith((".s", ".ptx")):
                Path(copy.name).write_bytes(with_own_text(Path(argument).read_bytes()))
                arguments[index] = copy.name
        return subprocess.run([Path(program).with_name("real-ptxas"), *arguments]).returncode


if __name__ == "__main__":
    sys.exit(main())
