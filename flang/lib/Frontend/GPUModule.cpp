//===- GPUModule.cpp - Finishing a GPU's LLVM module ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "GPUModule.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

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

static void useVendorMath(Function &function) {
  for (Instruction &op : make_early_inc_range(instructions(function)))
    if (Value *replacement = replaceMath(op)) {
      op.replaceAllUsesWith(replacement);
      op.eraseFromParent();
    }
}

/// A call without its callee's `byval` seems not to read the caller's stack.
static void markByValueArguments(Function &callee) {
  for (User *user : callee.users())
    if (auto *call = dyn_cast<CallBase>(user);
        call && call->getCalledFunction() == &callee)
      for (const Argument &parameter : callee.args())
        if (parameter.hasByValAttr())
          for (const Attribute &attribute :
               callee.getAttributes().getParamAttrs(parameter.getArgNo()))
            call->addParamAttr(parameter.getArgNo(), attribute);
}

/// Every variable's size is a constant by now, and a GPU's stack cannot grow.
static void fixStackFrame(Function &function) {
  SmallVector<Instruction *> variables;
  for (Instruction &op : make_early_inc_range(instructions(function))) {
    const auto *call = dyn_cast<IntrinsicInst>(&op);
    if (isa<AllocaInst>(op)) {
      variables.push_back(&op);
    } else if (call &&
               is_contained({Intrinsic::stacksave, Intrinsic::stackrestore},
                            call->getIntrinsicID())) {
      if (!op.use_empty())
        op.replaceAllUsesWith(PoisonValue::get(op.getType()));
      op.eraseFromParent();
    }
  }
  for (Instruction *variable : reverse(variables))
    if (variable != &function.front().front())
      variable->moveBefore(&function.front().front());
}

/// Outlined code has the scopes of the procedure that it came from, which is
/// gone. Give each function one scope of its own, and keep only the lines.
static void rebuildLineTables(Module &module) {
  if (module.debug_compile_units().empty())
    return;
  const DICompileUnit *old = *module.debug_compile_units_begin();
  DenseMap<const Instruction *, const DILocation *> locations;
  for (Function &function : module)
    for (Instruction &op : instructions(function))
      if (op.getDebugLoc() && !isa<DbgInfoIntrinsic>(op))
        locations[&op] = op.getDebugLoc();
  StripDebugInfo(module);

  // ptxas takes no other kind in code that it optimizes.
  DIBuilder builder(module);
  builder.createCompileUnit(old->getSourceLanguage(), old->getFile(),
                            old->getProducer(), old->isOptimized(), "", 0, "",
                            isNVPTX(module) && old->isOptimized()
                                ? DICompileUnit::DebugDirectivesOnly
                                : DICompileUnit::LineTablesOnly);
  for (Function &function : module) {
    auto first = find_if(instructions(function),
                         [&](Instruction &op) { return locations.count(&op); });
    if (first == inst_end(function))
      continue;
    const DILocation *location = locations[&*first];
    DISubprogram *scope = builder.createFunction(
        location->getFile(), function.getName(), "", location->getFile(),
        location->getLine(), builder.createSubroutineType({}),
        location->getLine(), DINode::FlagZero, DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    for (Instruction &op : instructions(function)) {
      if (const DILocation *own = locations.lookup(&op))
        location = own;
      op.setDebugLoc(DILocation::get(
          module.getContext(), location->getLine(), location->getColumn(),
          builder.createLexicalBlockFile(scope, location->getFile())));
    }
  }
  builder.finalize();
}

void Fortran::frontend::finishGPUModule(Module &module) {
  for (Function &function : module) {
    if (function.isIntrinsic())
      continue;
    // Any call may reach a barrier, until the optimizer finds otherwise.
    if (!function.hasNoSync())
      function.setConvergent();
    function.setDoesNotThrow();
    markByValueArguments(function);
    if (function.isDeclaration())
      continue;
    // That lets the link drop what no kernel calls.
    if (!function.hasLocalLinkage() && function.hasDefaultVisibility())
      function.setVisibility(GlobalValue::HiddenVisibility);
    useVendorMath(function);
    fixStackFrame(function);
  }
  for (Function &function : make_early_inc_range(module))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
  rebuildLineTables(module);
}
