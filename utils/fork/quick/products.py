"""The toolchain's binaries, and the source folders and static libraries that each contains."""

from dataclasses import dataclass
from pathlib import Path

from ..process import Command, capture
from ..project import Project

# Source folders that Debian ships as static libraries.
LIBRARY_FOLDERS = ("llvm/lib/", "clang/lib/", "lld/", "mlir/lib/", "flang/lib/")

# Programs whose only code of their own is in one folder. The rest is in the shared libraries.
_SIMPLE_TOOLS = {
    "clang/tools": "amdgpu-arch nvptx-arch clang-linker-wrapper clang-nvlink-wrapper "
    "clang-offload-bundler clang-offload-packager",
    "llvm/tools": "opt llc llvm-as llvm-dis llvm-link llvm-extract llvm-ar llvm-nm llvm-objcopy "
    "llvm-objdump llvm-readobj llvm-size llvm-symbolizer",
}

ALIASES = {
    "clang++": "clang",
    "clang-cpp": "clang",
    "flang": "flang-new",
    "ld.lld": "lld",
    "llvm-ranlib": "llvm-ar",
    "llvm-readelf": "llvm-readobj",
    "llvm-strip": "llvm-objcopy",
}

# Libraries of clang-tools-extra and of the fuzzers, which libclang-cpp does not hold.
_CLANG_EXTRAS = tuple(
    f"libclang{name}"
    for name in (
        *("ApplyReplacements", "ChangeNamespace", "Daemon", "Doc", "Handle", "Include"),
        *("Move", "Pseudo", "Query", "ReorderFields", "Tidy", "d"),
    )
)


@dataclass(frozen=True)
class Product:
    path: str  # Relative to the prefix, in stock and in the toolchain alike.
    folder: str | None = None
    archives: tuple[str, ...] = ()
    shared: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return Path(self.path).name


def products(project: Project) -> list[Product]:
    def archives(*patterns: str) -> tuple[str, ...]:
        library = project.stock / "lib"
        return tuple(
            sorted(p.name for pattern in patterns for p in library.glob(f"lib{pattern}.a"))
        )

    config: Command = [project.stock / "bin/llvm-config", "--link-static"]
    components = capture([*config, "--libnames", "all"]).decode().split()
    system = tuple(capture([*config, "--system-libs"]).decode().split())
    llvm = f"lib/libLLVM.so.{project.soversion}"
    clang = f"lib/libclang-cpp.so.{project.soversion}"
    fortran = ("flang*", "Fortran[CDELPS]*", "FIR*", "HLFIR*", "CUF*", "MLIR*")
    return [
        Product(
            llvm,
            archives=tuple(name for name in components if name != "libLLVMTableGen.a"),
            flags=("-Wl,--version-script=libLLVM.map", *system, "-ledit", "-lffi"),
        ),
        Product(
            clang,
            archives=tuple(a for a in archives("clang*") if not a.startswith(_CLANG_EXTRAS)),
            shared=(llvm,),
        ),
        Product("bin/clang", "clang/tools/driver", shared=(clang, llvm)),
        Product("bin/lld", "lld/tools/lld", archives("lld*"), (llvm,), ("-lz", "-lzstd")),
        Product("bin/flang-new", "flang/tools/flang-driver", archives(*fortran), (clang, llvm)),
        *(
            Product(f"bin/{name}", f"flang/tools/{name}", archives(*fortran), (llvm,))
            for name in ("bbc", "fir-opt")
        ),
        Product("bin/mlir-translate", "mlir/tools/mlir-translate", archives("MLIR*"), (llvm,)),
        *(
            Product(f"bin/{name}", f"{folder}/{name}", shared=(clang, llvm))
            for folder, names in _SIMPLE_TOOLS.items()
            for name in names.split()
        ),
    ]
