"""The command line."""

import argparse
import os
import shutil
import sys
from pathlib import Path

from . import (
    bench,
    build_time,
    bundle,
    debian,
    from_source,
    launch,
    lint,
    opencl,
    package,
    quick,
    running,
    solver,
    sums,
    testing,
    virtual_gpu,
)
from .process import ForkError, say
from .project import Project
from .workspace import Workspace


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="./fork", description="Warpfold's LLVM fork.")
    parser.set_defaults(assertions=False)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str, *, source: bool = True) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        if source:
            command.add_argument(
                "--source",
                type=Path,
                metavar="PATH",
                help="make llvm-project/ from this release tarball or git clone, not a download",
            )
        return command

    run = add("run", "build the toolchain, then compile FILE with it and run it")
    run.add_argument("file", type=Path, metavar="FILE")
    run.add_argument(
        "flags", nargs=argparse.REMAINDER, help="compiler flags; after --, the program's arguments"
    )
    test = add("test", "build the toolchain and run the tests")
    test.add_argument(
        "only",
        nargs="*",
        metavar="SUITE|PATH",
        help=f"run only these suites ({', '.join(testing.SUITES)}) or paths in llvm-project/",
    )
    build = add("build", "build the toolchain in build/toolchain/")
    for command in (test, build):
        command.add_argument(
            "--assertions",
            action="store_true",
            help="with assertions in the files that the series adds, and in the host's runtimes",
        )
    build.add_argument(
        "--from-source",
        nargs=argparse.REMAINDER,
        metavar="-DNAME=VALUE",
        help="run LLVM's own CMake build in build/source/ instead, with these options",
    )
    add("package", "write the toolchain as a tarball in build/dist/").add_argument(
        "--check", action="store_true", help="then use it in a fresh Debian root; needs root"
    )
    benchmark = add("bench", "compare our reductions with stock LLVM's, and on a GPU with CUB's")
    benchmark.add_argument(
        "--bundle",
        type=Path,
        metavar="DIR",
        help="only write a folder that runs the benchmark and tests on another machine",
    )
    benchmark.add_argument("--opencl", action="store_true", help="only measure the OpenCL layer")
    benchmark.add_argument(
        "--loops", action="store_true", help="only time the build of a kernel with many loops"
    )
    benchmark.add_argument(
        "--solver", action="store_true", help="only count the instructions of a solver's loops"
    )
    benchmark.add_argument(
        "--sums", action="store_true", help="only count the instructions of reproducible sums"
    )
    benchmark.add_argument(
        "--virtual-gpu", action="store_true", help="only time the virtual GPU and its checker"
    )
    benchmark.add_argument(
        "--launch",
        nargs="?",
        const="",
        metavar="TOOLCHAIN",
        help="only time a launch on the host, and with the runtime of TOOLCHAIN beside ours",
    )
    benchmark.add_argument(
        "--offload-arch",
        type=lambda text: text.strip().lower(),
        default="sm_90",
        metavar="ARCH",
        help="the GPU that the bundle is for (default: %(default)s)",
    )
    add("lint", "run the formatters, linters and type checker").add_argument(
        "--fix", action="store_true", help="only format, and rewrite the files"
    )
    add("checkout", "make or update llvm-project/").add_argument(
        "--set-aside", action="store_true", help="move unsaved work to a branch and go on"
    )
    add("save", "write llvm-project/ back to the repository", source=False)
    add("status", "list unsaved work in llvm-project/; exit 1 if there is any", source=False)
    add("export", "write the series as git format-patch files").add_argument(
        "folder", type=Path, metavar="DIR"
    )
    return parser


def _prepare(project: Project, args: argparse.Namespace) -> None:
    """Do the part of a command that changes the checkout, the series or the toolchain."""
    workspace = Workspace(project)
    if args.command == "save":
        workspace.save()
    elif args.command in ("checkout", "export"):
        if not shutil.which("git"):
            debian.install(debian.CHECKOUT_PACKAGES)
        workspace.checkout(args.source, set_aside=args.command == "checkout" and args.set_aside)
        if args.command == "export":
            print(*workspace.export(args.folder), sep="\n")
    elif args.command == "build" and args.from_source is not None:
        workspace.checkout(args.source)
        assertions = ["-DLLVM_ENABLE_ASSERTIONS=ON"] if args.assertions else []
        from_source.build(project, [*assertions, *args.from_source])
    else:
        quick.check_location(project)
        debian.install(debian.build_packages(project))
        workspace.checkout(args.source)
        fortran = args.command != "run" or running.compiler_for(args.file)[0] == "flang"
        quick.build(project, fortran=fortran, assertions=args.assertions)


def _dispatch(project: Project, args: argparse.Namespace) -> int:
    if args.command == "status":
        unsaved = Workspace(project).unsaved()
        print("\n".join(unsaved) or "nothing unsaved")
        return 1 if unsaved else 0
    if args.command == "run":
        running.compiler_for(args.file)  # Refuse a wrong name before the build, not after it.
    with project.lock():
        _prepare(project, args)
    if args.command == "run":
        return running.run(project, args.file, args.flags)
    if args.command == "test":
        return testing.run(project, args.only, assertions=args.assertions)
    if args.command == "bench" and args.bundle:
        bundle.write(project, args.bundle, args.offload_arch)
    elif args.command == "bench" and args.opencl:
        opencl.benchmark(project)
    elif args.command == "bench" and args.loops:
        build_time.benchmark(project)
    elif args.command == "bench" and args.launch is not None:
        launch.benchmark(project, Path(args.launch) if args.launch else None)
    elif args.command == "bench" and args.solver:
        solver.benchmark(project)
    elif args.command == "bench" and args.sums:
        sums.benchmark(project)
    elif args.command == "bench" and args.virtual_gpu:
        virtual_gpu.benchmark(project)
    elif args.command == "bench":
        return bench.run(project)
    if args.command == "package":
        tarball = package.write(project)
        print(tarball)
        if args.check:
            package.check(project, tarball)
    if args.command == "lint":
        return lint.run(project, args.fix)
    return 0


def main(root: str, arguments: list[str]) -> int:
    args = _parser().parse_args(arguments)
    # Inside a git hook these name the calling repository, not llvm-project/.
    for variable in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
        os.environ.pop(variable, None)
    try:
        return _dispatch(Project.load(Path(root)), args)
    except (ForkError, OSError) as error:
        print(f"fork: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        say("interrupted; run the command again to go on")
        return 130
