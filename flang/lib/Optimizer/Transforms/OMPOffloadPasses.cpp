//===- OMPOffloadPasses.cpp - Passes for offloading -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Transforms/OMPOffloadPasses.h"
#include "OMPOffload.h"
#include "flang/Optimizer/Dialect/FIRDialect.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace {
struct PassDefinition {
  StringLiteral name;
  StringLiteral argument;
  StringLiteral description;
  LogicalResult (*run)(ModuleOp);
};

/// What TableGen would make of `definition`.
template <const PassDefinition &definition>
struct OffloadPass
    : PassWrapper<OffloadPass<definition>, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OffloadPass)

  StringRef getName() const override { return definition.name; }
  StringRef getArgument() const override { return definition.argument; }
  StringRef getDescription() const override { return definition.description; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, fir::FIROpsDialect, func::FuncDialect,
                    math::MathDialect, omp::OpenMPDialect>();
  }

  void runOnOperation() override {
    if (failed(definition.run(this->getOperation())))
      this->signalPassFailure();
  }
};
} // namespace

static constexpr PassDefinition kDeviceConstructs = {
    "OMPDeviceConstructs", "omp-device-constructs",
    "Put the maps and clauses of device constructs in the runtime's terms",
    fir::offload::prepareDeviceConstructs};
static constexpr PassDefinition kRemoveHostCode = {
    "OMPRemoveHostCode", "omp-remove-host-code",
    "Leave nothing of the host's procedures but their target regions",
    fir::offload::removeHostCode};
static constexpr PassDefinition kCheckHostData = {
    "OMPCheckHostData", "omp-check-host-data",
    "Refuse the uses of what only the host has", fir::offload::checkHostData};
static constexpr PassDefinition kParallelKernels = {
    "OMPParallelKernels", "omp-parallel-kernels",
    "Mark the target regions that all threads can run from the start",
    fir::offload::markParallelKernels};
static constexpr PassDefinition kReproducibleSums = {
    "OMPReproducibleSums", "omp-reproducible-sums",
    "Mark the floating-point sums, and on a host set them apart",
    fir::offload::prepareSums};
static constexpr PassDefinition kArrayReductions = {
    "OMPArrayReductions", "omp-array-reductions",
    "Turn reductions of descriptors into reductions of their elements",
    fir::offload::flattenReductions};
static constexpr PassDefinition kInlineIntrinsics = {
    "OMPInlineIntrinsics", "omp-inline-intrinsics",
    "Replace the array intrinsics by loops", fir::offload::inlineIntrinsics};
static constexpr PassDefinition kCheckGPUAssignments = {
    "OMPCheckGPUAssignments", "omp-check-gpu-assignments",
    "Refuse the assignments that take more than copying bytes",
    fir::offload::checkAssignments};
static constexpr PassDefinition kUnpackArguments = {
    "OMPUnpackArguments", "omp-unpack-arguments",
    "Pass the descriptors of mapped variables to kernels by value",
    fir::offload::unpackArguments};
static constexpr PassDefinition kTargetTasks = {
    "OMPTargetTasks", "omp-target-tasks",
    "Put each device construct with nowait in a task",
    fir::offload::deferConstructs};
static constexpr PassDefinition kStackTemporaries = {
    "OMPStackTemporaries", "omp-stack-temporaries",
    "Move small temporaries from the heap to the stack",
    fir::offload::keepTemporariesOnStack};
static constexpr PassDefinition kCheckGPUCode = {
    "OMPCheckGPUCode", "omp-check-gpu-code",
    "Refuse the types and the parts of the runtime that a GPU lacks",
    fir::offload::checkGPUCode};

std::unique_ptr<Pass> fir::createOMPDeviceConstructsPass() {
  return std::make_unique<OffloadPass<kDeviceConstructs>>();
}

std::unique_ptr<Pass> fir::createOMPRemoveHostCodePass() {
  return std::make_unique<OffloadPass<kRemoveHostCode>>();
}

std::unique_ptr<Pass> fir::createOMPCheckHostDataPass() {
  return std::make_unique<OffloadPass<kCheckHostData>>();
}

std::unique_ptr<Pass> fir::createOMPParallelKernelsPass() {
  return std::make_unique<OffloadPass<kParallelKernels>>();
}

std::unique_ptr<Pass> fir::createOMPReproducibleSumsPass() {
  return std::make_unique<OffloadPass<kReproducibleSums>>();
}

std::unique_ptr<Pass> fir::createOMPArrayReductionsPass() {
  return std::make_unique<OffloadPass<kArrayReductions>>();
}

std::unique_ptr<Pass> fir::createOMPInlineIntrinsicsPass() {
  return std::make_unique<OffloadPass<kInlineIntrinsics>>();
}

std::unique_ptr<Pass> fir::createOMPCheckGPUAssignmentsPass() {
  return std::make_unique<OffloadPass<kCheckGPUAssignments>>();
}

std::unique_ptr<Pass> fir::createOMPUnpackArgumentsPass() {
  return std::make_unique<OffloadPass<kUnpackArguments>>();
}

std::unique_ptr<Pass> fir::createOMPTargetTasksPass() {
  return std::make_unique<OffloadPass<kTargetTasks>>();
}

std::unique_ptr<Pass> fir::createOMPStackTemporariesPass() {
  return std::make_unique<OffloadPass<kStackTemporaries>>();
}

std::unique_ptr<Pass> fir::createOMPCheckGPUCodePass() {
  return std::make_unique<OffloadPass<kCheckGPUCode>>();
}

void fir::registerOMPOffloadPasses() {
  registerPass(createOMPDeviceConstructsPass);
  registerPass(createOMPRemoveHostCodePass);
  registerPass(createOMPCheckHostDataPass);
  registerPass(createOMPParallelKernelsPass);
  registerPass(createOMPReproducibleSumsPass);
  registerPass(createOMPArrayReductionsPass);
  registerPass(createOMPInlineIntrinsicsPass);
  registerPass(createOMPCheckGPUAssignmentsPass);
  registerPass(createOMPUnpackArgumentsPass);
  registerPass(createOMPTargetTasksPass);
  registerPass(createOMPStackTemporariesPass);
  registerPass(createOMPCheckGPUCodePass);
}
