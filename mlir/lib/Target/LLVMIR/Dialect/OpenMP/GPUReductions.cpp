//===- GPUReductions.cpp - Reduction clauses on a GPU ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Describes the reductions of an operation to the lowering that Clang uses too:
// llvm/Frontend/OpenMP/OMPGPUReduction.h for those that fit on a stack, and
// OMPGPUArrays.h for the rest.
//
//===----------------------------------------------------------------------===//

#include "OffloadTranslation.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Frontend/OpenMP/OMPControlFlow.h"
#include "llvm/Frontend/OpenMP/OMPGPUArrays.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/Frontend/OpenMP/OMPGPUReduction.h"
#include "llvm/Frontend/OpenMP/OMPGridValues.h"

using namespace mlir;
using namespace mlir::omp;
using llvm::AtomicRMWInst;
namespace lowering = llvm::omp::gpu;

const llvm::omp::GV &offload::getGridValues(llvm::IRBuilderBase &builder) {
  const llvm::Function &function = *builder.GetInsertBlock()->getParent();
  if (llvm::Triple(function.getParent()->getTargetTriple()).isNVPTX())
    return llvm::omp::NVPTXGridValues;
  return function.getFnAttribute("target-features")
                 .getValueAsString()
                 .contains("+wavefrontsize32")
             ? llvm::omp::getAMDGPUGridValues<32>()
             : llvm::omp::getAMDGPUGridValues<64>();
}

/// What `region` does to two values, if it is one operation and a yield.
static AtomicRMWInst::BinOp classify(Region &region) {
  if (!region.hasOneBlock() || !llvm::hasNItems(region.front(), 2))
    return AtomicRMWInst::BAD_BINOP;
  return llvm::TypeSwitch<Operation *, AtomicRMWInst::BinOp>(
             &region.front().front())
      .Case([](LLVM::AddOp) { return AtomicRMWInst::Add; })
      .Case([](LLVM::FAddOp) { return AtomicRMWInst::FAdd; })
      .Case([](LLVM::SMinOp) { return AtomicRMWInst::Min; })
      .Case([](LLVM::SMaxOp) { return AtomicRMWInst::Max; })
      .Case([](LLVM::MinNumOp) { return AtomicRMWInst::FMin; })
      .Case([](LLVM::MaxNumOp) { return AtomicRMWInst::FMax; })
      .Case([](LLVM::AndOp) { return AtomicRMWInst::And; })
      .Case([](LLVM::OrOp) { return AtomicRMWInst::Or; })
      .Case([](LLVM::XOrOp) { return AtomicRMWInst::Xor; })
      .Default(AtomicRMWInst::BAD_BINOP);
}

static lowering::IntegerOperation
getIntegerOperation(AtomicRMWInst::BinOp operation) {
  using lowering::IntegerOperation;
  switch (operation) {
  case AtomicRMWInst::Add:
    return IntegerOperation::Add;
  case AtomicRMWInst::Min:
    return IntegerOperation::SMin;
  case AtomicRMWInst::Max:
    return IntegerOperation::SMax;
  case AtomicRMWInst::And:
    return IntegerOperation::And;
  case AtomicRMWInst::Or:
    return IntegerOperation::Or;
  case AtomicRMWInst::Xor:
    return IntegerOperation::Xor;
  default:
    return IntegerOperation::None;
  }
}

namespace {
class Reductions {
public:
  Reductions(Operation *op, llvm::IRBuilderBase &builder,
             LLVM::ModuleTranslation &moduleTranslation)
      : op(op), builder(builder), moduleTranslation(moduleTranslation),
        function(*builder.GetInsertBlock()->getParent()) {
    if (!isa<TeamsOp>(op)) {
      arrayScope = isa<ParallelOp>(op) ? lowering::ArrayScope::Parallel
                                       : lowering::ArrayScope::Worksharing;
    } else if (lowering::isParallelKernel(function)) {
      scope = lowering::ReductionScope::Grid;
      arrayScope = lowering::ArrayScope::Grid;
    } else {
      scope = lowering::ReductionScope::MainThreads;
      arrayScope = lowering::ArrayScope::MainThreads;
    }
  }

  LogicalResult begin() {
    auto byRef = op->getAttrOfType<DenseBoolArrayAttr>("reduction_vars_byref");
    if (byRef && llvm::is_contained(byRef.asArrayRef(), true))
      return op->emitError(
          "not yet implemented on a GPU: reductions by reference");

    SmallVector<Variable> variables;
    for (auto [index, operand] : llvm::enumerate(
             cast<ReductionClauseInterface>(op).getAllReductionVars()))
      if (failed(plan(index, operand, variables.emplace_back())))
        return failure();

    if (!bins.empty())
      lowering::beginBins(builder, bins, arrayScope);
    if (!copies.empty())
      memory = lowering::beginCopies(builder, copies, arrayScope);
    for (auto [index, variable] : llvm::enumerate(variables)) {
      const lowering::ArrayItem &item = (*variable.list)[variable.position];
      moduleTranslation.mapValue(op->getRegion(0).getArgument(index),
                                 item.Private);
      if (variable.list != &bins && failed(initialize(item, variable.decl)))
        return failure();
    }
    return success();
  }

  void end() {
    if (!copies.empty()) {
      lowering::foldCopies(builder, copies, arrayScope);
      lowering::endCopies(builder, memory, arrayScope);
    }
    if (!bins.empty())
      lowering::endBins(builder, bins, arrayScope);

    SmallVector<lowering::ReductionItem> items;
    for (const lowering::ArrayItem &item : onStack)
      items.push_back({item.Original, item.Private, item.Combiner,
                       item.ElementSize, item.Alignment,
                       cast<llvm::ConstantInt>(item.Length)->getZExtValue(),
                       getIntegerOperation(item.Operation)});
    // The host runtime knows a reduction's kernel by its slots.
    const uint64_t slotSize =
        items.empty()
            ? 1
            : lowering::emitReduction(builder, items, scope,
                                      offload::getGridValues(builder));
    if (scope != lowering::ReductionScope::Region)
      moduleTranslation.stackWalk<offload::TargetStackFrame>(
          [&](const offload::TargetStackFrame &frame) {
            frame.options->ReductionSlotSize = slotSize;
            return WalkResult::interrupt();
          });
  }

private:
  using ItemList = SmallVector<lowering::ArrayItem>;

  struct Variable {
    DeclareReductionOp decl;
    ItemList *list = nullptr;
    size_t position = 0;
  };

  /// Describe reduction number `index`, and put it in one of the three lists.
  LogicalResult plan(size_t index, Value operand, Variable &variable) {
    variable.decl = SymbolTable::lookupNearestSymbolFrom<DeclareReductionOp>(
        op,
        cast<SymbolRefAttr>(op->getAttrOfType<ArrayAttr>("reductions")[index]));
    auto lengths =
        op->getAttrOfType<DenseI64ArrayAttr>(offload::kReductionLengths);
    auto areBins =
        op->getAttrOfType<DenseBoolArrayAttr>(offload::kReductionBins);
    const int64_t length = lengths ? lengths[index] : 1;

    const llvm::DataLayout &layout = function.getDataLayout();
    llvm::Type *type = moduleTranslation.convertType(variable.decl.getType());
    lowering::ArrayItem item = {
        moduleTranslation.lookupValue(operand), builder.getInt64(length),
        layout.getTypeAllocSize(type), layout.getABITypeAlign(type)};
    item.ElementType = type;
    item.Operation = classify(variable.decl.getReductionRegion());
    if (length == offload::kDynamicLength) {
      llvm::Value *pair = builder.CreateLoad(
          llvm::StructType::get(builder.getPtrTy(), builder.getInt64Ty()),
          item.Original);
      item.Original = builder.CreateExtractValue(pair, 0);
      item.Length = builder.CreateExtractValue(pair, 1);
    }

    if (areBins && areBins[index]) {
      variable.list = &bins;
    } else if (length == offload::kDynamicLength || length == 0 ||
               length * item.ElementSize > lowering::MaxReductionItemSize) {
      variable.list = &copies;
    } else {
      variable.list = &onStack;
      llvm::BasicBlock &entry = function.getEntryBlock();
      llvm::IRBuilder<> atEntry(&entry, entry.begin());
      item.Private = atEntry.CreateAddrSpaceCast(
          atEntry.CreateAlloca(llvm::ArrayType::get(type, length), nullptr,
                               "omp.private"),
          builder.getPtrTy());
    }
    if (variable.list != &bins && failed(createCombiner(item, variable.decl)))
      return failure();
    variable.position = variable.list->size();
    variable.list->push_back(item);
    return success();
  }

  LogicalResult createCombiner(lowering::ArrayItem &item,
                               DeclareReductionOp decl) {
    item.Combiner = llvm::Function::Create(
        llvm::FunctionType::get(builder.getVoidTy(),
                                {builder.getPtrTy(), builder.getPtrTy()},
                                /*isVarArg=*/false),
        llvm::GlobalValue::InternalLinkage, "__omp_combine",
        function.getParent());
    // A call would force the partial results out of their registers.
    item.Combiner->addFnAttr(llvm::Attribute::AlwaysInline);
    llvm::IRBuilder<> inner(
        llvm::BasicBlock::Create(builder.getContext(), "entry", item.Combiner));
    Region &region = decl.getReductionRegion();
    for (auto [operand, pointer] :
         llvm::zip_equal(region.getArguments(), item.Combiner->args()))
      moduleTranslation.mapValue(operand,
                                 inner.CreateLoad(item.ElementType, &pointer));
    llvm::Value *result = nullptr;
    if (failed(
            offload::convertRegion(region, inner, moduleTranslation, &result)))
      return failure();
    inner.CreateStore(result, item.Combiner->getArg(0));
    inner.CreateRetVoid();
    return success();
  }

  LogicalResult initialize(const lowering::ArrayItem &item,
                           DeclareReductionOp decl) {
    Region &region = decl.getInitializerRegion();
    if (!region.getArgument(0).use_empty())
      return decl.emitError("not yet implemented on a GPU: an initializer that "
                            "reads the original");
    llvm::Value *identity = nullptr;
    if (failed(offload::convertRegion(region, builder, moduleTranslation,
                                      &identity)))
      return failure();
    lowering::emitRepeat(
        builder, item.Length, "omp.red.init", [&](llvm::Value *index) {
          builder.CreateStore(
              identity,
              builder.CreateInBoundsGEP(item.ElementType, item.Private, index));
        });
    return success();
  }

  Operation *op;
  llvm::IRBuilderBase &builder;
  LLVM::ModuleTranslation &moduleTranslation;
  llvm::Function &function;
  lowering::ReductionScope scope = lowering::ReductionScope::Region;
  lowering::ArrayScope arrayScope;

  ItemList onStack;
  ItemList bins;
  ItemList copies;
  llvm::Value *memory = nullptr;
};
} // namespace

LogicalResult
offload::withGPUReductions(Operation *op, llvm::IRBuilderBase &builder,
                           LLVM::ModuleTranslation &moduleTranslation,
                           function_ref<LogicalResult()> body) {
  const size_t count =
      cast<ReductionClauseInterface>(op).getAllReductionVars().size();
  if (!count)
    return body();
  if (op->getRegion(0).getNumArguments() != count)
    return op->emitError("expected a block argument for each reduction");

  Reductions reductions(op, builder, moduleTranslation);
  if (failed(reductions.begin()) || failed(body()))
    return failure();
  reductions.end();
  // A loop's body may be translated twice, with this operation in it.
  moduleTranslation.forgetMapping(op->getRegion(0));
  return success();
}

LogicalResult
offload::convertBinUpdate(AtomicUpdateOp op, llvm::IRBuilderBase &builder,
                          LLVM::ModuleTranslation &moduleTranslation) {
  const AtomicRMWInst::BinOp operation = classify(op.getRegion());
  if (operation == AtomicRMWInst::BAD_BINOP)
    return op.emitError("expected one operation that has an atomic form");
  Operation &combiner = op.getRegion().front().front();
  Value operand = combiner.getOperand(combiner.getOperand(0) ==
                                      op.getRegion().getArgument(0));
  lowering::emitBinUpdate(builder, operation,
                          moduleTranslation.lookupValue(op.getX()),
                          moduleTranslation.lookupValue(operand),
                          op->getAttrOfType<BoolAttr>(kBinUpdate).getValue());
  return success();
}
