"""./fork build --from-source: LLVM's own build of the checkout, for any Linux."""

from .process import say, show
from .project import Project
from .quick import ninja_jobs

_CACHE = "clang/cmake/caches/Warpfold.cmake"


def build(project: Project, options: list[str]) -> None:
    folder = project.build / "source"
    configure = ["cmake", "-GNinja", f"-DLLVM_FORCE_VC_REVISION={project.revision}", *options]
    paths = ["-C", project.tree / _CACHE, "-S", project.tree / "llvm", "-B", folder]
    show([*configure, *map(str, paths)], "CMake could not configure the build")
    show(["ninja", ninja_jobs(), "-C", folder], "the toolchain did not build")
    say(f"the toolchain is in {folder}")
