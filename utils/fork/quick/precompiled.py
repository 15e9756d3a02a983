"""The headers that a folder's sources share, and that would take most of each one's time."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Headers:
    name: str
    # The sources that get them, by the start of their paths.
    users: tuple[str, ...]
    includes: tuple[str, ...]
    flags: tuple[str, ...] = ()


_SETS = (
    Headers(
        "flang-optimizer",
        ("flang/lib/Optimizer/Transforms/",),
        (
            "flang/Optimizer/Builder/FIRBuilder.h",
            "flang/Optimizer/HLFIR/HLFIROps.h",
            "mlir/Dialect/Func/IR/FuncOps.h",
            "mlir/Dialect/OpenMP/OpenMPDialect.h",
            "mlir/Pass/Pass.h",
        ),
    ),
    Headers(
        "flang",
        (
            *(f"flang/lib/{part}/" for part in ("Frontend", "Lower", "Parser", "Semantics")),
            *(f"flang/tools/{tool}/" for tool in ("bbc", "flang-driver")),
        ),
        (
            "flang/Lower/PFTBuilder.h",
            "flang/Optimizer/Builder/FIRBuilder.h",
            "flang/Optimizer/HLFIR/HLFIROps.h",
            "flang/Parser/parse-tree-visitor.h",
            "flang/Semantics/tools.h",
            "mlir/Dialect/OpenMP/OpenMPDialect.h",
        ),
        # These sources run once for each directive, and their templates take minutes to optimize.
        ("-O0",),
    ),
    Headers(
        "mlir",
        ("mlir/lib/Target/LLVMIR/",),
        (
            "llvm/Frontend/OpenMP/OMPIRBuilder.h",
            "mlir/Dialect/LLVMIR/LLVMDialect.h",
            "mlir/Dialect/OpenMP/OpenMPDialect.h",
            "mlir/Target/LLVMIR/ModuleTranslation.h",
        ),
    ),
    Headers(
        "clang-codegen",
        ("clang/lib/CodeGen/CG", "clang/lib/CodeGen/CodeGenModule."),
        ("CGOpenMPRuntime.h", "CodeGenFunction.h"),
    ),
    Headers(
        "clang-sema",
        ("clang/lib/AST/OpenMP", "clang/lib/Parse/", "clang/lib/Sema/"),
        ("clang/AST/StmtOpenMP.h", "clang/Sema/Sema.h", "clang/Sema/SemaOpenMP.h"),
    ),
    Headers(
        "llvm",
        ("llvm/lib/Frontend/OpenMP/", "llvm/lib/Transforms/IPO/OpenMP"),
        (
            "llvm/Analysis/LoopInfo.h",
            "llvm/Analysis/OptimizationRemarkEmitter.h",
            "llvm/Analysis/ValueTracking.h",
            "llvm/Frontend/OpenMP/OMPIRBuilder.h",
            "llvm/IR/IntrinsicInst.h",
            "llvm/IR/PassManager.h",
        ),
    ),
)
# It uses the namespaces of both Clang and LLVM, which have classes of the same names.
_WITHOUT = ("clang/lib/CodeGen/CGOpenMPGPUPasses.cpp",)


def headers_for(source: str) -> Headers | None:
    if source in _WITHOUT:
        return None
    return next((headers for headers in _SETS if source.startswith(headers.users)), None)
