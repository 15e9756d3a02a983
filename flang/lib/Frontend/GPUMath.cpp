//===- GPUMath.cpp - Math from a GPU vendor's library ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flang lowers math intrinsics to LLVM's intrinsics, to C's math library and to
// its own runtime. A GPU has neither library, and its back end expands only the
// simplest intrinsics. NVIDIA's libdevice and AMD's ocml have the rest under
// other names.
//
//===----------------------------------------------------------------------===//

#include "GPUModule.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

#define DEBUG_TYPE "flang-omp-offload"

using namespace llvm;

STATISTIC(numMathReplaced, "Number of math operations replaced for a GPU");

/// The functions of C's math library that neither back end expands.
static constexpr StringLiteral mathFunctions[] = {
    "acos", "acosh", "asin",  "asinh",  "atan", "atan2", "atanh",
    "cbrt", "cos",   "cosh",  "erf",    "erfc", "exp",   "exp10",
    "exp2", "expm1", "fmod",  "hypot",  "j0",   "j1",    "lgamma",
    "log",  "log10", "log1p", "log2",   "pow",  "powi",  "sin",
    "sinh", "tan",   "tanh",  "tgamma", "y0",   "y1"};

static bool isNVPTX(const Module &module) {
  return Triple(module.getTargetTriple()).isNVPTX();
}

/// Call \p name in libdevice or ocml, on floats or doubles.
static Value *callMath(IRBuilderBase &builder, StringRef name,
                       ArrayRef<Value *> arguments) {
  Module &module = *builder.GetInsertBlock()->getModule();
  Type *type = arguments.front()->getType();
  const std::string symbol =
      isNVPTX(module) ? ("__nv_" + name + (type->isFloatTy() ? "f" : "")).str()
                      : ("__ocml_" + (name == "powi" ? "pown" : name) +
                         (type->isFloatTy() ? "_f32" : "_f64"))
                            .str();
  SmallVector<Type *> parameters;
  for (Value *argument : arguments)
    parameters.push_back(argument->getType());
  return builder.CreateCall(
      module.getOrInsertFunction(symbol,
                                 FunctionType::get(type, parameters, false)),
      arguments);
}

/// MODULO takes the sign of \p y, and MOD that of \p x.
static Value *emitRemainder(IRBuilderBase &builder, Value *x, Value *y,
                            bool isModulo) {
  Value *rest = callMath(builder, "fmod", {x, y});
  if (!isModulo)
    return rest;
  Value *zero = ConstantFP::getZero(x->getType());
  Value *signsDiffer = builder.CreateXor(builder.CreateFCmpOLT(x, zero),
                                         builder.CreateFCmpOLT(y, zero));
  return builder.CreateSelect(
      builder.CreateAnd(signsDiffer, builder.CreateFCmpONE(rest, zero)),
      builder.CreateFAdd(rest, y), rest);
}

/// What replaces \p op, if that needs a library that a GPU lacks.
static Value *replaceMath(Instruction &op) {
  IRBuilder<> builder(&op);
  auto *call = dyn_cast<CallInst>(&op);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  StringRef name = callee && callee->isDeclaration() ? callee->getName() : "";
  if (name.starts_with("llvm.lround") || name.starts_with("llvm.llround"))
    return builder.CreateFPToSI(
        builder.CreateUnaryIntrinsic(Intrinsic::round, op.getOperand(0)),
        op.getType());
  if (!op.getType()->isFloatTy() && !op.getType()->isDoubleTy())
    return nullptr;
  if (op.getOpcode() == Instruction::FRem || name.starts_with("_FortranAMod"))
    return emitRemainder(builder, op.getOperand(0), op.getOperand(1),
                         name.starts_with("_FortranAModulo"));

  if (name.consume_front("llvm."))
    name = name.split('.').first;
  else if (op.getType()->isFloatTy() && !name.consume_back("f"))
    return nullptr;
  // The back ends turn a constant power into multiplications.
  if (!is_contained(mathFunctions, name) ||
      (name == "powi" && isa<Constant>(op.getOperand(1))))
    return nullptr;
  return callMath(builder, name, SmallVector<Value *>(call->args()));
}

void Fortran::frontend::useVendorMath(Module &module) {
  for (Function &function : module)
    for (Instruction &op : make_early_inc_range(instructions(function)))
      if (Value *replacement = replaceMath(op)) {
        op.replaceAllUsesWith(replacement);
        op.eraseFromParent();
        ++numMathReplaced;
      }
}
