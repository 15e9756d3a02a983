"""The machine that the benchmark runs on: what it is, and where its libraries are."""

import ctypes
import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

_NVIDIA_FACTS = (
    "name,driver_version,clocks.sm,clocks.max.sm,clocks.mem,clocks.max.mem,temperature.gpu,"
    "power.draw,power.limit"
)
_QUERIES = (
    ("nvidia-smi", f"--query-gpu={_NVIDIA_FACTS}", "--format=csv"),
    ("rocm-smi", "--showproductname", "--showdriverversion", "--showclocks"),
)


def find_rocm() -> Path | None:
    """The ROCm that has the HSA library. Its folder is seldom on the loader's path."""
    named = [Path(os.environ["ROCM_PATH"])] if os.environ.get("ROCM_PATH") else []
    folders = [*named, Path("/opt/rocm"), *sorted(Path("/opt").glob("rocm-*"), reverse=True)]
    return next((path for path in folders if any(path.glob("lib/libhsa-runtime64.so*"))), None)


def has_newer_libstdcxx(minor: int) -> bool:
    """Whether the machine's is past 6.0.`minor`. Its HSA library may then need that one."""
    try:
        ctypes.CDLL("libstdc++.so.6")
    except OSError:
        return False
    maps = Path("/proc/self/maps").read_text()
    return any(int(n) > minor for n in re.findall(r"libstdc\+\+\.so\.6\.0\.(\d+)", maps))


def describe_host(cpu: int) -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), "")
    return f"{platform.platform()}; {model}; the timings are pinned to CPU {cpu}."


def describe_gpus() -> str:
    """The GPUs, their driver and their clocks as of now, in the vendor's own words."""
    rocm = find_rocm()
    search = os.pathsep.join([*os.get_exec_path(), *([str(rocm / "bin")] if rocm else [])])
    answers = []
    for name, *arguments in _QUERIES:
        if program := shutil.which(name, path=search):
            try:
                done = subprocess.run(
                    [program, *arguments], capture_output=True, text=True, timeout=20
                )
                answers.append((done.stdout + done.stderr).strip())
            except subprocess.TimeoutExpired:
                answers.append(f"{name} did not answer.")
    return "\n".join(answers) or "There is neither nvidia-smi nor rocm-smi to name the GPU."
