"""Reading figures from the device code in a linked program."""

import re
from dataclasses import dataclass
from pathlib import Path

from .process import capture
from .project import Project


@dataclass(frozen=True)
class Resources:
    """What the back end made of one kernel."""

    registers: int  # A thread's: vector registers on AMD GPUs.
    stack: int
    size: int


def _tool(project: Project, name: str, *arguments: str | Path) -> str:
    return capture([project.stock / "bin" / name, *arguments]).decode()


def _extract(project: Project, program: Path) -> Path:
    section, image = program.with_suffix(".section"), program.with_suffix(".image")
    dump = f"--dump-section=.llvm.offloading={section}"
    _tool(project, "llvm-objcopy", dump, program, program.with_suffix(".copy"))
    _tool(project, "clang-offload-packager", section, f"--image=file={image},kind=openmp")
    return image


def read_ir(project: Project, program: Path) -> str:
    """The IR of a program that was built with -fopenmp-target-jit."""
    return _tool(project, "llvm-dis", _extract(project, program), "-o", "-")


def count_dispatch(ir: str) -> int:
    """Count the comparisons with a function's address, and the indirect calls."""
    functions = set(re.findall(r"^(?:define|declare) [^@]*(@[^(]+)\(", ir, re.MULTILINE))
    comparisons = re.findall(r"^ +%\S+ = icmp \w+ ptr .*", ir, re.MULTILINE)
    tests = sum(not functions.isdisjoint(re.findall(r"@[^\s,)]+", line)) for line in comparisons)
    return tests + len(
        re.findall(r"^ +(?:%\S+ = )?(?:\w+ )?call [^@\n]*? %[\w.]+\(", ir, re.MULTILINE)
    )


def read_resources(project: Project, program: Path, log: str, function: str) -> Resources:
    """Describe the kernel in `function`. For NVIDIA, `log` has the output of `ptxas -v`."""
    image = _extract(project, program)
    kernel = rf"__omp_offloading_\w+_{function}_l\d+"

    def find(pattern: str, text: str) -> int:
        match = re.search(pattern, text, re.DOTALL)
        assert match, f"no {pattern} in:\n{text}"
        return int(match[1])

    symbols = _tool(project, "llvm-readelf", "--symbols", image)
    size = find(rf"(\d+) FUNC[^\n]* {kernel}\n", symbols)
    if "ptxas info" in log:
        entry = rf"Function properties for {kernel}\n.*?"
        return Resources(
            find(entry + r"Used (\d+) registers", log),
            find(entry + r"(\d+) bytes stack", log),
            size,
        )
    notes = _tool(project, "llvm-readelf", "--notes", image)
    entry = rf"\.name: +{kernel}\n.*?"
    return Resources(
        find(entry + r"\.vgpr_count: +(\d+)", notes),
        find(entry + r"\.private_segment_fixed_size: +(\d+)", notes),
        size,
    )
