"""libomp, libomptarget and DeviceRTL, built from source by LLVM's own CMake files.

Stock's clang compiles them, so an edit to the compiler does not rebuild them.
"""

import json
import sys
from pathlib import Path

from ..process import capture, say, show, write_if_changed
from ..project import Project


def folder(project: Project) -> Path:
    return project.build / "runtimes"


def _options(project: Project, patched: list[Path], assertions: bool) -> dict[str, str | Path]:
    stock = project.stock / "bin"
    # libomp puts its headers among the toolchain's, and expects the compiler to look there.
    resources = f"-resource-dir={project.toolchain}/lib/clang/{project.major}"
    return {
        "LLVM_ENABLE_RUNTIMES": "openmp;offload",
        "LLVM_DIR": Path(__file__).parent,
        "STOCK_PREFIX": project.stock,
        "PATCHED_ARCHIVES": ";".join(map(str, patched)),
        # Debian's libffi.a does not fit a shared library.
        "FFI_STATIC_LIBRARIES": "/usr/lib/x86_64-linux-gnu/libffi_pic.a",
        "PACKAGE_VERSION": project.version,
        "LLVM_VERSION_MAJOR": project.major,
        "LLVM_ENABLE_PER_TARGET_RUNTIME_DIR": "OFF",
        "LLVM_USE_LINKER": "lld",
        "LLVM_INCLUDE_TESTS": "ON",
        "CMAKE_DISABLE_FIND_PACKAGE_Clang": "ON",
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_INSTALL_PREFIX": project.toolchain,
        "CMAKE_INSTALL_MESSAGE": "NEVER",
        "CMAKE_BUILD_WITH_INSTALL_RPATH": "ON",
        "CMAKE_C_COMPILER": stock / "clang",
        "CMAKE_CXX_COMPILER": stock / "clang++",
        "CMAKE_C_FLAGS": resources,
        # The headers that the series adds to LLVM are not among the installed ones.
        "CMAKE_CXX_FLAGS": f"{resources} -idirafter{project.tree}/llvm/include",
        "CMAKE_CXX_FLAGS_RELEASE": "-O3" if assertions else "-O3 -DNDEBUG",
        "OPENMP_TEST_Fortran_COMPILER": project.toolchain / "bin/flang-new",
        "Python3_EXECUTABLE": sys.executable,
        "CLANG_TOOL": stock / "clang",
        "PACKAGER_TOOL": stock / "clang-offload-packager",
        "LINK_TOOL": stock / "llvm-link",
        "OPT_TOOL": stock / "opt",
        # The cache would otherwise keep the list of plugins from the first configuration.
        "LIBOMPTARGET_PLUGINS_TO_BUILD": "all",
        "OFFLOAD_OPENCL_SPIRV_TOOLS_DIR": "../../deps/bin",
        "LIBOMP_OMPD_SUPPORT": "OFF",
    }


def build(project: Project, ninja: list[str], patched: list[Path], *, assertions: bool) -> None:
    binary = folder(project)
    values = _options(project, patched, assertions)
    options = [f"-D{name}={value}" for name, value in values.items()]
    configured, installed = binary / "configured.json", binary / "installed"
    wanted = json.dumps(options).encode()
    # A toolchain folder that was deleted also lost the headers that configuring writes.
    has_headers = (project.toolchain / f"lib/clang/{project.major}/include/omp.h").exists()
    if not (has_headers and configured.exists() and configured.read_bytes() == wanted):
        say("configuring the runtimes")
        installed.unlink(missing_ok=True)
        capture(["cmake", "-GNinja", "-S", project.tree / "runtimes", "-B", binary, *options])
        write_if_changed(configured, wanted)
    if installed.exists() and b"no work to do" in capture(["ninja", "-C", binary, "-n"]):
        return
    say("building the runtimes")
    installed.unlink(missing_ok=True)
    show([*ninja, "-C", binary, "install"], "the runtimes did not build")
    installed.touch()
