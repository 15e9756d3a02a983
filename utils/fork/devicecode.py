"""Reading figures from the device code in a linked program."""

import re
from dataclasses import dataclass
from pathlib import Path

from . import conda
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


def native_flags(arch: str) -> list[str]:
    """The flags for machine code, with the output that read_resources needs."""
    return ["-Xcuda-ptxas", "-v"] if arch.startswith("sm_") else []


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


def _nvidia_bytes_in_flight(code: str) -> int:
    pending: set[int] = set()
    for line in code.splitlines():
        if load := re.search(r"LDG\.E\.128\S* R(\d+)", line):
            pending |= {int(load[1]) + word for word in range(4)}
        elif "LDG" not in line and not pending.isdisjoint(map(int, re.findall(r"\bR(\d+)", line))):
            break
    return 4 * len(pending)


def _amd_bytes_in_flight(code: str) -> int:
    """The loads for an unaligned address may look the same, so stop at a branch too."""
    run = re.search(r"global_load_dwordx4.*?(vmcnt|branch)", code, re.DOTALL)
    return 16 * run[0].count("global_load_dwordx4") if run else 0


def read_bytes_in_flight(project: Project, program: Path, arch: str, function: str) -> int:
    """How much the kernel in `function` asks for, in 16-byte loads, before it uses any of it."""
    image = _extract(project, program)
    kernel = rf"__omp_offloading_\w+_{function}_l\d+"
    if arch.startswith("sm_"):
        tools = conda.install(project.build / "nvdisasm", ["cuda-nvdisasm=13.0"], ["nvdisasm"])
        code = capture([tools / "nvdisasm", "--print-code", image]).decode()
        return _nvidia_bytes_in_flight(
            re.split(rf"\n\.text\.{kernel}:", code)[1].split("\n.text.")[0]
        )
    code = _tool(project, "llvm-objdump", "--disassemble", image)
    return _amd_bytes_in_flight(re.split(rf"<{kernel}>:", code)[1].split("\n\n")[0])
