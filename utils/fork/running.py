"""./fork run: compile a program with the toolchain and run it."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from .process import ForkError, say
from .project import Project

_COMPILERS = {
    "clang": (".c",),
    "clang++": (".cpp", ".cc", ".cxx", ".c++"),
    "flang": (".f", ".for", ".f90", ".f95", ".f03", ".f08"),
}
_VIRTUAL_ARCH = "sm_90"


def compiler_for(file: Path) -> tuple[str, list[str]]:
    """The compiler for `file`, and the flags that tell it the language."""
    if not file.is_file():
        raise ForkError(f"{file} is not a file")
    # A capital .C alone is C++ by convention; other suffixes mean the same in any case.
    suffix = ".cpp" if file.suffix == ".C" else file.suffix.lower()
    for compiler, suffixes in _COMPILERS.items():
        if suffix in suffixes:
            return compiler, ["-xc++"] if compiler == "clang++" else []
    known = " ".join(suffix for suffixes in _COMPILERS.values() for suffix in suffixes)
    raise ForkError(f"{file} is not C, C++ or Fortran ({known})")


def installed_gpus(project: Project) -> list[str]:
    """The architectures of this machine's GPUs. The tools fail where there is no driver."""
    tools = (project.toolchain / "bin" / name for name in ("nvptx-arch", "amdgpu-arch"))
    results = (subprocess.run([tool], capture_output=True, text=True) for tool in tools)
    return [arch for done in results if done.returncode == 0 for arch in done.stdout.split()]


def run(project: Project, file: Path, arguments: list[str]) -> int:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    flags, program_arguments = arguments[:split], arguments[split + 1 :]
    compiler, language = compiler_for(file)

    asked = [
        arch
        for flag in flags
        if flag.startswith("--offload-arch=")
        for arch in flag.partition("=")[2].split(",")
    ]
    forced = os.environ.get("LIBOMPTARGET_VGPU", "").strip().lower() in ("1", "true", "on", "yes")
    usable = [
        gpu
        for gpu in ([] if forced else installed_gpus(project))
        if not asked or "native" in asked or gpu in (arch.split(":")[0] for arch in asked)
    ]
    arch = (usable or asked or [_VIRTUAL_ARCH])[0]
    offload = ["-O2", "-fopenmp", *([] if asked else [f"--offload-arch={arch}"])]
    env = {"OMP_TARGET_OFFLOAD": "mandatory", **os.environ}
    if not usable:
        offload.append("-fopenmp-target-jit")
        env["LIBOMPTARGET_VGPU"] = "1"

    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, file.stem)
        # Other inputs among the flags keep the language that their names say.
        has_inputs = any(Path(flag).is_file() for flag in flags)
        source = [*language, str(file.absolute()), *(["-xnone"] if language and has_inputs else [])]
        command = [str(project.toolchain / "bin" / compiler), *offload, *source, *flags, "-lm"]
        say(shlex.join([compiler, *offload, str(file), *flags]))
        if subprocess.run([*command, "-o", program]).returncode:
            raise ForkError(f"{file} did not compile")
        say(f"running on the GPU ({arch})" if usable else f"running on the virtual GPU ({arch})")
        status = subprocess.run([program, *program_arguments], env=env).returncode
    if status < 0:
        say(f"the program was killed by signal {-status}")
        return 128 - status
    return status
