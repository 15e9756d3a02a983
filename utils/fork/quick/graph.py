"""The Ninja file of the compilers: a binary is relinked if it holds changed code, else copied."""

from collections.abc import Iterable
from pathlib import Path

from ..process import capture, write_if_changed
from ..project import VENDOR, Project
from . import cmakelists, options, precompiled
from .changes import OPTIONS_USER, RESOURCE_HEADERS, Changes, refuse
from .overlay import write_overlay
from .products import ALIASES, Product, products

# `stock` is part of each command, so that a new Debian revision rebuilds everything.
_RULES = """
rule copy
  command = : $stock && cp --remove-destination $in $out
  description = Copying $name
rule alias
  command = ln -sfn $name $out
  description = Linking to $name
rule tablegen
  command = : $stock && $bin/$tool $flags $in -o $out
  description = Generating $name
rule assemble
  command = $bin/opt $in -o $out
  description = Generating $name
rule compile
  command = : $stock && $bin/clang++ $cxxflags $flags -MD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
  description = Compiling $name
rule archive
  command = : $stock && cp $original $out.partial && for member in $members; do $
    $bin/llvm-ar dS $out.partial $$member; done && $bin/llvm-ar qs $out.partial $in && $
    mv $out.partial $out
  description = Updating $name
rule link
  command = : $stock && $bin/clang++ -fuse-ld=lld -o $out $flags '-Wl,-rpath,$$ORIGIN/../lib'
  description = Linking $name
"""

# The target for those who only run C or C++.
WITHOUT_FORTRAN = "without-fortran"
# The main function of the tools that LLVM's build gives a generated one.
_DRIVER_TEMPLATE = "llvm/cmake/modules/llvm-driver-template.cpp.in"
_VERSION_SOURCE = "clang/lib/Basic/Version.cpp"
_DEBIAN_ROCM = Path("/usr/lib/x86_64-linux-gnu/amdgcn/bitcode")
# The chips of LLVM 19 that are newer than Debian's ROCm.
_NEWER_CHIPS = "941 942 1100 1101 1102 1103 1150 1151 1152 1200 1201"
_ISA_VERSION = """target triple = "amdgcn-amd-amdhsa"
@__oclc_ISA_version = linkonce_odr protected addrspace(4) constant i32 {}, align 4
"""
_PROJECT_FLAGS = {
    "flang": ["-O1", "-DFLANG_LITTLE_ENDIAN=1"],
    "mlir": ["-DMLIR_INCLUDE_TESTS"],
    "lld": ['-DLLD_VENDOR=\\"Debian\\"'],
}


def _escape(path: Path | str) -> str:
    return str(path).replace("$", "$$").replace(" ", "$ ").replace(":", "$:")


def compiler_flags(project: Project) -> list[str]:
    """The flags that code needs to link with Debian's objects."""
    config = capture([project.stock / "bin/llvm-config", "--cxxflags"]).decode().split()
    code = ["-fPIC", "-fno-semantic-interposition", "-fvisibility-inlines-hidden"]
    return [*config, "-O2", "-DNDEBUG", *code, "-ffunction-sections", "-fdata-sections"]


class Graph:
    def __init__(self, project: Project, changes: Changes, version: str) -> None:
        self.project = project
        self.folder = project.build / "quick"
        self._changes = changes
        self._version = version
        self._replaced = write_overlay(project, changes, self.folder, version)
        self._edges: dict[Path, str] = {}
        # Once rendered: the static libraries that hold changed code, by name.
        self.patched: dict[str, Path] = {}

    def _edge(
        self,
        rule: str,
        output: Path,
        inputs: Iterable[Path],
        after: Iterable[Path] = (),
        **variables: str,
    ) -> Path:
        line = f"build {_escape(output)}: {rule} {' '.join(map(_escape, inputs))}"
        line += f" | {' '.join(map(_escape, after))}\n"
        variables.setdefault("name", output.name)
        self._edges[output] = line + "".join(f"  {k} = {v}\n" for k, v in variables.items())
        return output

    def _generate(self, header: cmakelists.Generated) -> Path:
        tree = self.project.tree
        folders = [(tree / header.source).parent, tree / "llvm/lib/Target"]
        folders += [tree / "llvm/include", tree / "clang/include"]
        flags = " ".join([*header.flags, *(f"-I{folder}" for folder in folders)])
        output = self.folder / "generated" / header.path
        return self._edge("tablegen", output, [tree / header.source], tool=header.tool, flags=flags)

    def _compile(self, source: str, file: Path | None = None) -> Path:
        tree = self.project.tree
        generated = [self._generate(g) for g in cmakelists.generated_for(tree, source)]
        flags = self._folder_flags(source)
        flags += [f"-I{folder}" for folder in sorted({header.parent for header in generated})]
        if source == OPTIONS_USER:
            flags.append(f"-iquote{options.write_table(self.project, self.folder / 'options')}")
        if source == _VERSION_SOURCE:
            header = self.folder / "generated/version/VCSVersion.inc"
            text = f'#define CLANG_VENDOR "{VENDOR} "\n'
            text += f'#define CLANG_REVISION "{self.project.revision}"\n'
            write_if_changed(header, text.encode())
            flags.append(f"-I{header.parent}")
        if source.endswith(".c"):
            flags += ["-xc", "-std=c11"]
        # An object's dependency file names the installed headers that it last saw, and so cannot
        # tell when the overlay starts to replace one. The list of replaced headers can.
        after = [*generated, self.folder / "replaced-headers"]
        inputs = [file or self._replaced.get(source, tree / source)]
        output = self.folder / "objects" / f"{source}.o"
        if source in self._changes.with_assertions:
            flags.append("-UNDEBUG")
            # Both kinds of object are kept, so that to go back needs only a link.
            output = self.folder / "objects-with-assertions" / f"{source}.o"
        if headers := precompiled.headers_for(source):
            after.append(self._precompile(headers, source in self._changes.with_assertions))
            flags += [*headers.flags, f"-include-pch {after[-1]}"]
        return self._edge("compile", output, inputs, after, flags=" ".join(flags), name=source)

    def _folder_flags(self, source: str) -> list[str]:
        tree = self.project.tree
        flags = [f"-I{tree / parent}" for parent in cmakelists.include_folders(source)]
        flags += _PROJECT_FLAGS.get(source.split("/")[0], [])
        if source.startswith("flang/"):
            # Flang's "not yet implemented" errors name the compiler's own source.
            flags.append(f"-fmacro-prefix-map={tree}/=")
        return flags

    def _precompile(self, headers: precompiled.Headers, with_assertions: bool) -> Path:
        header = self.folder / f"generated/{headers.name}.h"
        write_if_changed(header, "".join(f'#include "{h}"\n' for h in headers.includes).encode())
        flags = self._folder_flags(f"{headers.users[0]}.h")
        flags += [*headers.flags, *["-UNDEBUG"] * with_assertions]
        flags += ["-fpch-instantiate-templates", "-xc++-header"]
        output = self.folder / f"objects{'-with-assertions' * with_assertions}/{headers.name}.pch"
        after = [self.folder / "replaced-headers"]
        return self._edge("compile", output, [header], after, flags=" ".join(flags))

    def _archives(self, sources: list[str], known: set[str]) -> dict[str, Path]:
        """Make copies of Debian's static libraries with `sources` replaced."""
        members: dict[str, set[str]] = {}
        for source in sources:
            library = cmakelists.library_of(self.project.tree, source)
            if library.archive not in known:
                raise refuse(source, f"no binary of the toolchain holds {library.archive}")
            # An archive knows members only by file name, so namesakes are replaced together.
            namesakes = (s for s in library.sources if Path(s).name == Path(source).name)
            members.setdefault(library.archive, set()).update([source, *namesakes])
        result = {}
        for archive, replaced in members.items():
            objects = [self._compile(source) for source in sorted(replaced)]
            result[archive] = self._edge(
                "archive",
                self.folder / "archives" / archive,
                objects,
                original=str(self.project.stock / "lib" / archive),
                members=" ".join(path.name for path in objects),
            )
        return result

    def _tool_objects(self, product: Product) -> list[Path]:
        folder = self.project.tree / str(product.folder)
        sources = sorted(str(p.relative_to(self.project.tree)) for p in folder.glob("*.cpp"))
        objects = [self._compile(source) for source in sources]
        if "GENERATE_DRIVER" in (folder / "CMakeLists.txt").read_text():
            template = (self.project.tree / _DRIVER_TEMPLATE).read_text()
            main = f"{product.folder}/{product.name}-driver.cpp"
            file = self.folder / "generated" / main
            text = template.replace("@TOOL_NAME@", product.name.replace("-", "_"))
            write_if_changed(file, text.encode())
            objects.append(self._compile(main, file))
        return objects

    def _link(self, product: Product, patched: dict[str, Path]) -> None:
        toolchain = self.project.toolchain
        archives = [patched.get(a, self.project.stock / "lib" / a) for a in product.archives]
        shared = [toolchain / path for path in product.shared]
        if product.folder:
            objects = self._tool_objects(product)
            flags = [*objects, *archives, "-Wl,--export-dynamic"]
        else:
            objects = []
            flags = [
                "-shared",
                f"-Wl,-soname,{product.name},-Bsymbolic-functions,-z,defs,-z,nodelete",
            ]
            flags += ["-Wl,--whole-archive", *archives, "-Wl,--no-whole-archive"]
        flags += ["-Wl,--gc-sections,--as-needed", *shared, *product.flags]
        inputs = [*objects, *(patched[a] for a in product.archives if a in patched), *shared]
        self._edge("link", toolchain / product.path, inputs, flags=" ".join(map(str, flags)))

    def _binaries(self) -> None:
        binaries = products(self.project)
        tools = {product.folder for product in binaries}
        changed = {str(Path(source).parent) for source in self._changes.sources}
        sources = sorted({*self._changes.sources, _VERSION_SOURCE})
        self.patched = self._archives(
            [source for source in sources if str(Path(source).parent) not in tools],
            {archive for product in binaries for archive in product.archives},
        )
        for product in binaries:
            if product.folder in changed or self.patched.keys() & set(product.archives):
                self._link(product, self.patched)
            else:
                self._copy(product.path)
        for alias, target in ALIASES.items():
            path = self.project.toolchain / "bin" / alias
            self._edge("alias", path, [path.with_name(target)], name=target)

    def _copy(self, path: Path | str, source: Path | None = None) -> None:
        self._edge("copy", self.project.toolchain / path, [source or self.project.stock / path])

    def _resources(self) -> None:
        """The headers, modules and runtimes of Clang and Flang, lit's tools, and the LTO plugin."""
        stock = self.project.stock
        headers = Path("lib/clang") / self.project.major / "include"
        # The OpenMP headers come from the runtimes' build.
        files = [p for p in (stock / headers).rglob("*") if not p.match("include/omp*.h")]
        files += (stock / headers.parent).glob("lib/linux/*x86_64*")
        files += (stock / headers.parent).glob("share/*.txt")
        files += [*stock.glob("include/flang/*.mod"), *stock.glob("include/flang/*.h")]
        files += [stock / "lib" / f"libFortran{name}.a" for name in ("Runtime", "Decimal")]
        files += [stock / "bin" / name for name in ("FileCheck", "count", "not", "split-file")]
        for file in sorted([*files, stock / "lib/LLVMgold.so"]):
            if file.is_file():
                self._copy(file.relative_to(stock))
        # Debian puts this where the driver does not look.
        self._copy("include/flang/OpenMP/omp_lib.h", stock / "include/flang/omp_lib.h")
        for path in self._changes.resources:
            source = self._replaced.get(path, self.project.tree / path)
            self._copy(headers / path.removeprefix(RESOURCE_HEADERS), source)

    def _rocm_libraries(self) -> None:
        """AMD's math libraries, where clang looks before it looks at ROCM_PATH."""
        folder = self.project.rocm_libraries
        for file in sorted(_DEBIAN_ROCM.glob("*.bc")):
            self._edge("copy", folder / file.name, [file])
        # The libraries serve any GPU, given a file that names it.
        for version in _NEWER_CHIPS.split():
            output = folder / f"oclc_isa_version_{version}.bc"
            number = int(version[:-2]) * 1000 + int(version[-2]) * 100 + int(version[-1], 16)
            source = self.folder / "generated" / f"{output.stem}.ll"
            write_if_changed(source, _ISA_VERSION.format(number).encode())
            self._edge("assemble", output, [source])

    def render(self) -> str:
        installed = (
            self.project.stock / "include" / h.partition("/include/")[2]
            for h in self._changes.headers
        )
        replaced = "".join(f"{header}\n" for header in installed if header.is_file())
        write_if_changed(self.folder / "replaced-headers", replaced.encode())
        versions = f"LLVM_{self.project.soversion} {{ global: *; }};\n"
        write_if_changed(self.folder / "libLLVM.map", versions.encode())
        self._binaries()
        self._resources()
        self._rocm_libraries()
        toolchain = (path for path in self._edges if path.is_relative_to(self.project.toolchain))
        fortran = ("flang", "mlir", "bbc", "fir-opt")
        for_c = [path for path in toolchain if not path.name.startswith(fortran)]
        self._edge("phony", Path(WITHOUT_FORTRAN), for_c)
        flags = [*compiler_flags(self.project), "-Wall", "-Wno-deprecated-declarations"]
        flags += ["-ivfsoverlay", "overlay.json"]
        return (
            f"stock = '{self._version}'\nbin = {self.project.stock}/bin\n"
            f"cxxflags = {' '.join(flags)}\n{_RULES}\n{''.join(self._edges.values())}"
        )
