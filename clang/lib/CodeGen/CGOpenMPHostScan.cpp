//===- CGOpenMPHostScan.cpp - Scans on the host ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPHostScan.h"
#include "CGOpenMPGPUItems.h"
#include "CGOpenMPRuntime.h"
#include "CodeGenFunction.h"

using namespace clang;
using namespace CodeGen;
using namespace llvm::omp;

namespace {
/// Row 0 is for the original's value before the block, and row I + 1 for the
/// block's iteration I.
struct ScanBuffer {
  GPUListItem Item;
  const Expr *Copy;
  /// Where the scan directive looks for its row.
  const VarDecl *Variable;
  Address Original = Address::invalid();
  llvm::Value *RowBytes = nullptr;
  llvm::Value *Memory = nullptr;

  Address getRow(CodeGenFunction &CGF, llvm::Value *Row) const {
    return Address(CGF.Builder.CreateGEP(CGF.Int8Ty, Memory,
                                         CGF.Builder.CreateMul(Row, RowBytes)),
                   Original.getElementType(), Original.getAlignment());
  }

  void saveOriginal(CodeGenFunction &CGF, Address Row) const {
    CGF.EmitOMPCopy(Item.Private->getType(), Row, Original,
                    GPUListItem::getVariable(Item.LHS),
                    GPUListItem::getVariable(Item.RHS), Copy);
  }

  /// Call \p Function with each element of \p First, and that of \p Second if
  /// it takes two.
  void callOnElements(CodeGenFunction &CGF, llvm::Function *Function,
                      Address First, Address Second) const;
};
} // namespace

static llvm::Value *callRuntime(CodeGenFunction &CGF, RuntimeFunction Function,
                                ArrayRef<llvm::Value *> Arguments = {}) {
  return CGF.EmitRuntimeCall(
      CGF.CGM.getOpenMPRuntime().getOMPBuilder().getOrCreateRuntimeFunctionPtr(
          Function),
      Arguments);
}

/// Run \p Body for 0, \p Step and so on, below \p End.
static void emitCountedLoop(CodeGenFunction &CGF, llvm::Value *End,
                            uint64_t Step,
                            llvm::function_ref<void(llvm::Value *)> Body) {
  CGBuilderTy &B = CGF.Builder;
  const RawAddress Counter =
      CGF.CreateDefaultAlignTempAlloca(CGF.SizeTy, "omp.scan.index");
  llvm::BasicBlock *Test = CGF.createBasicBlock("omp.scan.test");
  llvm::BasicBlock *Inside = CGF.createBasicBlock("omp.scan.body");
  llvm::BasicBlock *Done = CGF.createBasicBlock("omp.scan.done");
  B.CreateStore(B.getSize(0), Counter);
  CGF.EmitBlock(Test);
  llvm::Value *Index = B.CreateLoad(Counter);
  B.CreateCondBr(B.CreateICmpULT(Index, End), Inside, Done);
  CGF.EmitBlock(Inside);
  Body(Index);
  CGF.EnsureInsertPoint();
  B.CreateStore(B.CreateAdd(Index, B.getSize(Step)), Counter);
  CGF.EmitBranch(Test);
  CGF.EmitBlock(Done);
}

void ScanBuffer::callOnElements(CodeGenFunction &CGF, llvm::Function *Function,
                                Address First, Address Second) const {
  const uint64_t ElementSize = Item.describe(CGF.getContext()).ElementSize;
  emitCountedLoop(CGF, RowBytes, ElementSize, [&](llvm::Value *Offset) {
    SmallVector<llvm::Value *, 2> Arguments;
    for (const Address Array : {First, Second})
      if (Arguments.size() < Function->arg_size())
        Arguments.push_back(CGF.Builder.CreateGEP(
            CGF.Int8Ty, Array.emitRawPointer(CGF), Offset));
    CGF.EmitNounwindRuntimeCall(Function, Arguments);
  });
}

static void allocate(CodeGenFunction &CGF, ScanBuffer &Buffer,
                     llvm::Value *Rows) {
  const GPUListItem &Item = Buffer.Item;
  ReductionCodeGen Generator(Item.Reference, Item.Reference, Item.Private,
                             Item.Operation);
  Generator.emitSharedOrigLValue(CGF, 0);
  Generator.emitAggregateType(CGF, 0);
  const QualType Ty = Item.Private->getType();
  const CharUnits Alignment = CGF.getContext().getTypeAlignInChars(
      Item.getElementType(CGF.getContext()));
  Buffer.Original = Address(Generator.getSharedLValue(0).emitRawPointer(CGF),
                            CGF.ConvertTypeForMem(Ty), Alignment);
  Buffer.RowBytes = CGF.getTypeSize(Ty);
  llvm::Value *Null = llvm::Constant::getNullValue(CGF.VoidPtrTy);
  Buffer.Memory =
      callRuntime(CGF, OMPRTL___kmpc_aligned_alloc,
                  {callRuntime(CGF, OMPRTL___kmpc_global_thread_num, Null),
                   CGF.CGM.getSize(Alignment),
                   CGF.Builder.CreateMul(Rows, Buffer.RowBytes), Null});
  llvm::Function *Initializer = Item.emitInitializer(CGF.CGM);
  emitCountedLoop(CGF, Rows, 1, [&](llvm::Value *Row) {
    Buffer.callOnElements(CGF, Initializer, Buffer.getRow(CGF, Row),
                          Buffer.Original);
  });
}

static void release(CodeGenFunction &CGF, const ScanBuffer &Buffer,
                    llvm::Value *Rows) {
  if (llvm::Function *Destructor = Buffer.Item.emitDestructor(CGF.CGM))
    emitCountedLoop(CGF, Rows, 1, [&](llvm::Value *Row) {
      Buffer.callOnElements(CGF, Destructor, Buffer.getRow(CGF, Row),
                            Buffer.Original);
    });
  llvm::Value *Null = llvm::Constant::getNullValue(CGF.VoidPtrTy);
  callRuntime(CGF, OMPRTL___kmpc_free,
              {callRuntime(CGF, OMPRTL___kmpc_global_thread_num, Null),
               Buffer.Memory, Null});
}

static void foldIntoOriginal(CodeGenFunction &CGF, const ScanBuffer &Buffer,
                             llvm::Value *Count) {
  CGBuilderTy &B = CGF.Builder;
  llvm::Function *Combiner = Buffer.Item.emitCombiner(CGF.CGM);
  Buffer.saveOriginal(CGF, Buffer.getRow(CGF, B.getSize(0)));
  emitCountedLoop(CGF, Count, 1, [&](llvm::Value *Index) {
    const Address Row = Buffer.getRow(CGF, B.CreateAdd(Index, B.getSize(1)));
    Buffer.callOnElements(CGF, Combiner, Buffer.Original, Row);
    Buffer.saveOriginal(CGF, Row);
  });
}

void CodeGen::emitHostScanLoop(CodeGenFunction &CGF,
                               const OMPLoopDirective &S) {
  CGBuilderTy &B = CGF.Builder;
  const LValue Counter = CGF.EmitLValue(S.getIterationVariable());
  llvm::Value *First = CGF.EmitScalarExpr(S.getLowerBoundVariable());
  llvm::Value *Last = CGF.EmitScalarExpr(S.getUpperBoundVariable());
  llvm::Value *Count = B.CreateSelect(
      B.CreateICmpULE(First, Last),
      B.CreateAdd(B.CreateZExtOrTrunc(B.CreateSub(Last, First), CGF.SizeTy),
                  B.getSize(1)),
      B.getSize(0));
  llvm::Value *Rows = B.CreateAdd(Count, B.getSize(1));

  SmallVector<ScanBuffer> Buffers;
  const SmallVector<GPUListItem> Items = getListItems<OMPReductionClause>(S);
  for (const auto *C : S.getClausesOfKind<OMPReductionClause>())
    for (auto [Copy, Variable] :
         llvm::zip_equal(C->copy_ops(), C->copy_array_temps()))
      Buffers.push_back(
          {Items[Buffers.size()], Copy, GPUListItem::getVariable(Variable)});
  for (ScanBuffer &Buffer : Buffers)
    allocate(CGF, Buffer, Rows);

  const CodeGenFunction::ParentLoopDirectiveForScanRegion Region(CGF, S);
  auto EmitPhases = [&](bool IsInput) {
    CGF.OMPFirstScanLoop = IsInput;
    emitCountedLoop(CGF, Count, 1, [&](llvm::Value *Index) {
      const CodeGenFunction::OMPLocalDeclMapRAII Declarations(CGF);
      CodeGenFunction::OMPPrivateScope Scope(CGF);
      llvm::Value *Row =
          B.CreateAdd(Index, B.getSize(IsInput || !hasExclusiveScan(S)));
      for (const ScanBuffer &Buffer : Buffers)
        Scope.addPrivate(
            Buffer.Variable,
            Buffer.getRow(CGF, Row).withElementType(
                CGF.ConvertTypeForMem(Buffer.Variable->getType())));
      Scope.Privatize();
      CGF.EmitStoreOfScalar(
          B.CreateAdd(First, B.CreateZExtOrTrunc(Index, First->getType())),
          Counter);
      CGF.EmitOMPLoopBody(S, CodeGenFunction::JumpDest());
    });
  };

  EmitPhases(/*IsInput=*/true);
  llvm::Value *Thread =
      B.CreateZExt(callRuntime(CGF, OMPRTL_omp_get_thread_num), CGF.SizeTy);
  llvm::Value *Threads =
      B.CreateZExt(callRuntime(CGF, OMPRTL_omp_get_num_threads), CGF.SizeTy);
  // The barrier before the first turn lets all threads finish with the
  // original, which an initializer may read.
  emitCountedLoop(CGF, Threads, 1, [&](llvm::Value *Turn) {
    CGF.CGM.getOpenMPRuntime().emitBarrierCall(
        CGF, S.getBeginLoc(), OMPD_unknown, /*EmitChecks=*/false,
        /*ForceSimpleCall=*/true);
    llvm::BasicBlock *Mine = CGF.createBasicBlock("omp.scan.turn");
    llvm::BasicBlock *Next = CGF.createBasicBlock("omp.scan.next");
    B.CreateCondBr(B.CreateICmpEQ(Turn, Thread), Mine, Next);
    CGF.EmitBlock(Mine);
    for (const ScanBuffer &Buffer : Buffers)
      foldIntoOriginal(CGF, Buffer, Count);
    CGF.EmitBlock(Next);
  });
  EmitPhases(/*IsInput=*/false);

  for (const ScanBuffer &Buffer : Buffers)
    release(CGF, Buffer, Rows);
}
