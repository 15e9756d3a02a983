//===- GPUReductions.cpp - Reductions on a GPU ----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Describes the reductions of an operation with the calls of
// llvm/Frontend/OpenMP/OMPGPUConstruct.h, as Clang does. Nothing here decides
// how they are done.
//
//===----------------------------------------------------------------------===//

#include "OffloadTranslation.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"

using namespace mlir;
using namespace mlir::omp;
namespace lowering = llvm::omp::gpu;
using lowering::NumberKind;
using Combiner = lowering::OperatorKind;

/// Whether `value` is `argument != 0`, the truth value of an integer.
static bool isTruthOf(Value value, Value argument) {
  auto test = value.getDefiningOp<LLVM::ICmpOp>();
  return test && test.getPredicate() == LLVM::ICmpPredicate::ne &&
         test.getLhs() == argument && matchPattern(test.getRhs(), m_Zero());
}

/// Fill in what the combiner `region` does, if it is one operation.
static void classify(Region &region, lowering::ItemDescription &item) {
  if (!region.hasOneBlock())
    return;
  Operation *op = region.front().getTerminator()->getOperand(0).getDefiningOp();
  const bool isBoolean = isa_and_present<LLVM::ZExtOp>(op);
  if (isBoolean)
    op = op->getOperand(0).getDefiningOp();
  if (!op || !llvm::equal(op->getOperands(), region.getArguments(),
                          [&](Value operand, Value argument) {
                            return isBoolean ? isTruthOf(operand, argument)
                                             : operand == argument;
                          }))
    return;

  item.Combiner =
      llvm::TypeSwitch<Operation *, Combiner>(op)
          .Case<LLVM::AddOp, LLVM::FAddOp>([](auto) { return Combiner::Add; })
          .Case<LLVM::SMinOp, LLVM::MinNumOp>(
              [](auto) { return Combiner::Min; })
          .Case<LLVM::SMaxOp, LLVM::MaxNumOp>(
              [](auto) { return Combiner::Max; })
          .Case([](LLVM::AndOp) { return Combiner::And; })
          .Case([](LLVM::OrOp) { return Combiner::Or; })
          .Case([](LLVM::XOrOp) { return Combiner::Xor; })
          .Case([&](LLVM::ICmpOp test) {
            return isBoolean && test.getPredicate() == LLVM::ICmpPredicate::ne
                       ? Combiner::Xor
                       : Combiner::Other;
          })
          .Default(Combiner::Other);
  const Type type = region.getArgument(0).getType();
  if (isa<FloatType>(type))
    item.Element = NumberKind::Floating;
  else if (isa<IntegerType>(type))
    item.Element = isBoolean ? NumberKind::Boolean : NumberKind::Signed;
}

static lowering::Scope getScope(Operation *op, const llvm::Function &function) {
  if (auto ofTeam = op->getAttrOfType<BoolAttr>(offload::kSumsOfTeam))
    return ofTeam.getValue() ? lowering::Scope::Parallel
                             : lowering::Scope::Thread;
  if (isa<TeamsOp>(op))
    return lowering::isParallelKernel(function) ? lowering::Scope::Grid
                                                : lowering::Scope::MainThreads;
  return isa<ParallelOp>(op) ? lowering::Scope::Parallel
                             : lowering::Scope::Worksharing;
}

/// Translate `region` of a declaration into `void (ptr, ptr)`, which stores
/// what it yields through the first pointer. Its arguments are loaded through
/// the last ones.
static llvm::Function *
createElementFunction(StringRef name, Region &region, llvm::Type *type,
                      LLVM::ModuleTranslation &moduleTranslation) {
  llvm::IRBuilder<> builder(moduleTranslation.getLLVMContext());
  auto *function = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(),
                              {builder.getPtrTy(), builder.getPtrTy()},
                              /*isVarArg=*/false),
      llvm::GlobalValue::InternalLinkage, name,
      moduleTranslation.getLLVMModule());
  // A call would force the partial results out of their registers.
  function->addFnAttr(llvm::Attribute::AlwaysInline);
  builder.SetInsertPoint(
      llvm::BasicBlock::Create(builder.getContext(), "entry", function));
  for (auto [operand, pointer] :
       llvm::zip_first(llvm::reverse(region.getArguments()),
                       llvm::reverse(function->args())))
    if (!operand.use_empty())
      moduleTranslation.mapValue(operand, builder.CreateLoad(type, &pointer));
  llvm::Value *result = nullptr;
  if (failed(
          offload::convertRegion(region, builder, moduleTranslation, &result)))
    return nullptr;
  builder.CreateStore(result, function->getArg(0));
  builder.CreateRetVoid();
  return function;
}

/// Make `item`, whose elements have `type`, a reproducible sum of real numbers.
static void describeSum(llvm::Type *type, llvm::IRBuilderBase &builder,
                        lowering::ListItem &item) {
  item.NumberType = type;
  if (type->isStructTy()) {
    item.NumberType = type->getStructElementType(0);
    item.Description.ElementSize /= 2;
    item.Length = builder.CreateNUWMul(item.Length, builder.getInt64(2));
  }
  item.Description.Combiner = Combiner::Add;
  item.Description.Element = NumberKind::Floating;
  item.Description.Sum = lowering::SumForm::Numbers;
}

/// Describe reduction number `index` of `op`, whose operand is `original`.
static LogicalResult describe(Operation *op, size_t index, Value original,
                              llvm::IRBuilderBase &builder,
                              LLVM::ModuleTranslation &moduleTranslation,
                              lowering::ListItem &item) {
  auto decls = op->getAttrOfType<ArrayAttr>(
      isa<TaskgroupOp>(op) ? "task_reductions" : "reductions");
  auto decl = SymbolTable::lookupNearestSymbolFrom<DeclareReductionOp>(
      op, cast<SymbolRefAttr>(decls[index]));
  const llvm::DataLayout &layout =
      moduleTranslation.getLLVMModule()->getDataLayout();
  llvm::Type *type = moduleTranslation.convertType(decl.getType());
  item.Description.ElementSize = layout.getTypeAllocSize(type);
  item.Description.Alignment = layout.getABITypeAlign(type);
  classify(decl.getReductionRegion(), item.Description);
  if (item.Description.Element != NumberKind::Other)
    item.NumberType = type;
  if (auto names = op->getAttrOfType<ArrayAttr>(offload::kReductionNames))
    item.Name = cast<StringAttr>(names[index]).getValue();

  auto lengths =
      op->getAttrOfType<DenseI64ArrayAttr>(offload::kReductionLengths);
  const int64_t length = lengths ? lengths[index] : 1;
  item.Original = moduleTranslation.lookupValue(original);
  item.Length = builder.getInt64(length);
  if (length == offload::kDynamicLength) {
    llvm::Value *pair = builder.CreateLoad(
        llvm::StructType::get(builder.getPtrTy(), builder.getInt64Ty()),
        item.Original);
    item.Original = builder.CreateExtractValue(pair, 0);
    item.Length = builder.CreateExtractValue(pair, 1);
  }

  if (auto sums =
          op->getAttrOfType<DenseBoolArrayAttr>(offload::kReductionSums);
      sums && sums[index]) {
    describeSum(type, builder, item);
    return success();
  }
  item.InitializerReadsOriginal =
      !decl.getInitializerRegion().getArgument(0).use_empty();
  item.Initializer = createElementFunction(
      "__omp_initialize", decl.getInitializerRegion(), type, moduleTranslation);
  item.Combiner = createElementFunction(
      "__omp_combine", decl.getReductionRegion(), type, moduleTranslation);
  return success(item.Initializer && item.Combiner);
}

LogicalResult
offload::withGPUReductions(Operation *op, llvm::IRBuilderBase &builder,
                           LLVM::ModuleTranslation &moduleTranslation,
                           function_ref<LogicalResult()> body) {
  const SmallVector<Value> originals =
      cast<ReductionClauseInterface>(op).getAllReductionVars();
  if (originals.empty())
    return body();
  Region &region = op->getRegion(0);
  if (region.getNumArguments() != originals.size())
    return op->emitError("expected a block argument for each reduction");
  auto byRef = op->getAttrOfType<DenseBoolArrayAttr>("reduction_vars_byref");
  if (byRef && llvm::is_contained(byRef.asArrayRef(), true))
    return op->emitError(
        "not yet implemented on a GPU: reductions by reference");

  SmallVector<lowering::ListItem> items;
  for (auto [index, original] : llvm::enumerate(originals))
    if (failed(describe(op, index, original, builder, moduleTranslation,
                        items.emplace_back())))
      return failure();
  const bool mayFork =
      region.walk([](ParallelOp) { return WalkResult::interrupt(); })
          .wasInterrupted();
  lowering::BeginCall *construct = lowering::beginReduction(
      builder, items, getScope(op, *builder.GetInsertBlock()->getParent()),
      lowering::Purpose::Reduction, mayFork);
  for (auto [copy, item] : llvm::zip_equal(region.getArguments(), items))
    moduleTranslation.mapValue(copy, item.Private);
  if (failed(body()))
    return failure();
  lowering::endReduction(builder, *construct);
  // A loop's body may be translated twice, with this operation in it.
  moduleTranslation.forgetMapping(region);
  return success();
}
