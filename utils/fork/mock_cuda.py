"""Programs for the mock of the CUDA driver, which runs the PTX that ptxas was given."""

from pathlib import Path

from . import compilers, conda
from .process import ForkError
from .project import Project
from .quick import runtimes

_MOCK = "offload/plugins-nextgen/vgpu/mock"


def driver_folder(project: Project) -> Path:
    return runtimes.folder(project) / _MOCK


def toolkit(project: Project, release: str, folder: Path) -> Path:
    """This machine's CUDA with the programs of `release`, whose cubins the mock can run."""
    cuda = compilers.cuda_path(project)
    if not cuda:
        raise ForkError("the mock of the CUDA driver needs the CUDA toolkit")
    prefix = project.build / f"cuda-{release}"
    tools = conda.install(prefix, [f"cuda-nvcc-tools={release}"], ["ptxas"])
    path = folder / release
    if not path.exists():
        (path / "bin").mkdir(parents=True)
        for name in ("include", "lib64", "nvvm"):
            (path / name).symlink_to(cuda / name)
        for name in ("nvlink", "fatbinary"):
            (path / "bin" / name).symlink_to(tools / name)
        (path / "bin/real-ptxas").symlink_to(tools / "ptxas")
        (path / "bin/ptxas").symlink_to(project.tree / _MOCK / "ptxas.py")
    return path
