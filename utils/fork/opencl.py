"""A real OpenCL driver and real clients, for the layer's tests and benchmark."""

import tempfile
from pathlib import Path

from . import conda, debian
from .process import capture
from .project import Project


def install_driver(project: Project) -> dict[str, str]:
    """Install PoCL and the SPIR-V tools, and return the variable that selects that driver."""
    debian.install(["ocl-icd-opencl-dev", "clinfo"])
    prefix = project.build / "deps"
    translator = f"llvm-spirv-{project.major}"
    packages = ["pocl-cpu=7.1", translator, "spirv-tools"]
    conda.install(prefix, packages, ["poclcc", translator, "spirv-val"])
    return {"OCL_ICD_VENDORS": str(prefix / "etc/OpenCL/vendors")}


def with_layer(project: Project) -> dict[str, str]:
    return {"OPENCL_LAYERS": str(project.toolchain / "lib/libOpenCLLinkLayer.so")}


def python(project: Project) -> Path:
    """An interpreter that has pyopencl."""
    return conda.install(project.build / "pyopencl", ["pyopencl"], ["python"]) / "python"


def piglit(project: Project) -> Path:
    """The folder of piglit's OpenCL tests. The libraries that they need are in its parent."""
    wanted = ["*/piglit/bin/cl-*", "*/libpiglitutil*", "*/piglit/tests/cl/program/*"]
    wanted += ["*/libEGL.so*", "*/libGLdispatch.so*"]
    packages = ["libegl1", "libglvnd0", "piglit"]
    folder = debian.unpack_part(project, project.build / "piglit", packages, wanted)
    return folder / "usr/lib/x86_64-linux-gnu/piglit"


def benchmark(project: Project) -> None:
    """Print the times of benchmarks/opencl.cpp on the bare driver and with the layer."""
    # The device of one thread gives the steadiest times.
    bare = install_driver(project) | {"POCL_KERNEL_CACHE": "0", "POCL_DEVICES": "basic"}
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "opencl")
        source = project.root / "benchmarks/opencl.cpp"
        capture([project.toolchain / "bin/clang++", "-O2", source, "-lOpenCL", "-o", program])
        outputs = (capture([program], env=env) for env in (bare, bare | with_layer(project)))
        driver, layer = (
            dict(line.split("\t") for line in output.decode().splitlines()) for output in outputs
        )
    print(f"\n{'OpenCL on PoCL, in ms':<34}{'driver':>14}{'layer':>14}")
    for name, time in layer.items():
        print(f"{name:<34}{driver.get(name, ''):>14}{time:>14}")
