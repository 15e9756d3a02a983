//===- OMPGPUFork.cpp - Parallel regions that fork ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPGPUFork.h"
#include "OMPGPUMemory.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"
#include "llvm/Frontend/OpenMP/OMPOptions.h"
#include "llvm/Frontend/OpenMP/OMPRuntimeCalls.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;
using namespace llvm::omp;

static Function *createHelper(Function &Parent, const Twine &Name,
                              ArrayRef<Type *> Parameters) {
  LLVMContext &C = Parent.getContext();
  Function *F =
      Function::Create(FunctionType::get(Type::getVoidTy(C), Parameters, false),
                       GlobalValue::InternalLinkage, Name, Parent.getParent());
  F->setDoesNotThrow();
  F->setConvergent();
  for (const char *Attribute : {"target-cpu", "target-features"})
    if (Parent.hasFnAttribute(Attribute))
      F->addFnAttr(Parent.getFnAttribute(Attribute));
  BasicBlock::Create(C, "entry", F);
  return F;
}

static Value *createPointerCell(IRBuilderBase &B, const Twine &Name) {
  return gpu::createTemporary(B, sizeof(uint64_t), Align(sizeof(uint64_t)),
                              Name);
}

/// What the workers' state machine calls.
static Function *createWrapper(OpenMPIRBuilder &OMPBuilder, Function &Region) {
  IRBuilder<> B(Region.getContext());
  Function *Wrapper = createHelper(Region, Region.getName() + "_wrapper",
                                   {B.getInt16Ty(), B.getInt32Ty()});
  // OpenMPOpt tells the regions of a kernel by these functions.
  Wrapper->addFnAttr(Attribute::NoInline);
  B.SetInsertPoint(&Wrapper->getEntryBlock());
  Value *Cell = createPointerCell(B, "arguments");
  B.CreateCall(OMPBuilder.getOrCreateRuntimeFunctionPtr(
                   OMPRTL___kmpc_get_shared_variables),
               Cell);
  Value *Context = B.CreateLoad(B.getPtrTy(), B.CreateLoad(B.getPtrTy(), Cell));
  Value *NoThreadId = ConstantPointerNull::get(B.getPtrTy());
  B.CreateCall(&Region, {NoThreadId, NoThreadId, Context});
  B.CreateRetVoid();
  return Wrapper;
}

void gpu::enterOutlinedScope(IRBuilderBase &B, Function &F) {
  const DILocation *Where = B.getCurrentDebugLocation();
  B.SetCurrentDebugLocation(DebugLoc());
  const DISubprogram *Parent =
      Where ? Where->getScope()->getSubprogram() : nullptr;
  if (!Parent ||
      (Parent->getUnit()->getEmissionKind() == DICompileUnit::FullDebug &&
       !wantsReproducibleSums()))
    return;

  DIBuilder Builder(*F.getParent(), /*AllowUnresolved=*/false,
                    Parent->getUnit());
  DISubprogram *Scope = Builder.createFunction(
      Where->getFile(), F.getName(), /*LinkageName=*/"", Where->getFile(),
      Where->getLine(), Builder.createSubroutineType({}), Where->getLine(),
      DINode::FlagArtificial,
      DISubprogram::toSPFlags(/*IsLocalToUnit=*/false, /*IsDefinition=*/true,
                              Parent->isOptimized()));
  F.setSubprogram(Scope);
  B.SetCurrentDebugLocation(DILocation::get(F.getContext(), Where->getLine(),
                                            Where->getColumn(), Scope));
}

static void replaceIn(Function &F, ArrayRef<Value *> Old,
                      ArrayRef<Value *> New) {
  ValueToValueMapTy Map;
  for (auto [From, To] : zip_equal(Old, New)) {
    Map[From] = To;
    // A kernel gets an argument in place of a global variable that it maps.
    if (auto *Global = dyn_cast<Constant>(From))
      convertUsersOfConstantsToInstructions(Global, &F,
                                            /*RemoveDeadConstants=*/false);
  }
  const RemapFlags Flags = RF_NoModuleLevelChanges | RF_IgnoreMissingLocals;
  for (Instruction &I : instructions(F)) {
    RemapInstruction(&I, Map, Flags);
    RemapDbgRecordRange(F.getParent(), I.getDbgRecordRange(), Map, Flags);
  }
}

void gpu::emitFork(OpenMPIRBuilder &OMPBuilder, IRBuilderBase &B,
                   ArrayRef<Value *> Captured, Value *Condition,
                   Value *NumThreads, function_ref<void()> Body) {
  SmallVector<Type *> Fields;
  for (Value *V : Captured)
    Fields.push_back(V->getType());
  StructType *ContextTy = StructType::get(B.getContext(), Fields);

  Function &Parent = *B.GetInsertBlock()->getParent();
  Function *Region = createHelper(Parent, Parent.getName() + "_omp_outlined",
                                  {B.getPtrTy(), B.getPtrTy(), B.getPtrTy()});
  {
    const IRBuilderBase::InsertPointGuard Guard(B);
    B.SetInsertPoint(&Region->getEntryBlock());
    enterOutlinedScope(B, *Region);
    SmallVector<Value *> Inside;
    for (auto [Index, Ty] : enumerate(Fields))
      Inside.push_back(B.CreateLoad(
          Ty, B.CreateStructGEP(ContextTy, Region->getArg(2), Index)));
    // The body may use OMPBuilder's own builder, and leave it with a location
    // in the region's scope.
    const DebugLoc Outside = OMPBuilder.Builder.getCurrentDebugLocation();
    Body();
    OMPBuilder.Builder.SetCurrentDebugLocation(Outside);
    B.CreateRetVoid();
    replaceIn(*Region, Captured, Inside);
  }

  const DataLayout &DL = Parent.getDataLayout();
  Value *Context =
      createTemporary(B, std::max<uint64_t>(DL.getTypeAllocSize(ContextTy), 1),
                      DL.getABITypeAlign(ContextTy), "omp.captured");
  for (auto [Index, V] : enumerate(Captured))
    B.CreateStore(V, B.CreateStructGEP(ContextTy, Context, Index));
  Value *Arguments = createPointerCell(B, "omp.arguments");
  B.CreateStore(Context, Arguments);

  uint32_t Size = 0;
  Constant *Location = OMPBuilder.getOrCreateDefaultSrcLocStr(Size);
  Value *Absent = B.getInt32(-1);
  B.CreateCall(
      OMPBuilder.getOrCreateRuntimeFunctionPtr(OMPRTL___kmpc_parallel_51),
      {OMPBuilder.getOrCreateIdent(Location, Size), /*Thread=*/B.getInt32(0),
       B.CreateZExt(Condition ? Condition : B.getTrue(), B.getInt32Ty()),
       NumThreads ? B.CreateSExtOrTrunc(NumThreads, B.getInt32Ty()) : Absent,
       /*ProcBind=*/Absent, Region, createWrapper(OMPBuilder, *Region),
       Arguments, B.getInt64(1)});
}

namespace {

/// The functions whose call may start a parallel region.
class ForkingFunctions {
public:
  explicit ForkingFunctions(Module &M) {
    for (Function &F : M)
      if (F.isDeclaration() ? isUnknown(F) : hasIndirectCall(F))
        Functions.insert(&F);
    for (unsigned Next = 0; Next != Functions.size(); ++Next)
      for (User *U : Functions[Next]->users())
        if (auto *Call = dyn_cast<CallBase>(U))
          Functions.insert(Call->getFunction());
  }

  bool contains(Function *F) const { return !F || Functions.contains(F); }

private:
  /// Names that start so are the implementation's, or Fortran's runtime's.
  static bool isUnknown(const Function &F) {
    const StringRef Name = F.getName();
    return Name == ForkCall::getCalleeName() ||
           !(F.isIntrinsic() || Name.starts_with("__") ||
             Name.starts_with("omp_") || Name.starts_with("_Fortran") ||
             Name == "malloc" || Name == "free");
  }

  static bool hasIndirectCall(const Function &F) {
    return any_of(instructions(F), [](const Instruction &I) {
      const auto *Call = dyn_cast<CallBase>(&I);
      return Call && Call->isIndirectCall();
    });
  }

  SetVector<Function *> Functions;
};

} // namespace

static bool mayReachWorkers(Value *Pointer, const ForkingFunctions &Forking) {
  SetVector<Value *> Aliases;
  Aliases.insert(Pointer);
  for (unsigned Next = 0; Next != Aliases.size(); ++Next)
    for (User *U : Aliases[Next]->users()) {
      if (auto *Call = dyn_cast<CallBase>(U)) {
        // The runtime copies the list of a region's arguments.
        if (Forking.contains(Call->getCalledFunction()) && !isa<ForkCall>(Call))
          return true;
      } else if (auto *Store = dyn_cast<StoreInst>(U)) {
        if (Store->getValueOperand() == Aliases[Next])
          return true;
      } else if (!isa<LoadInst, CmpInst, AtomicRMWInst, AtomicCmpXchgInst>(U)) {
        Aliases.insert(U);
      }
    }
  return false;
}

/// A region inside these runs in the thread that meets it.
static bool isInParallel(const Function &F) {
  return gpu::isParallelKernel(F) || any_of(F.users(), [&](const User *U) {
           const auto *Fork = dyn_cast<ForkCall>(U);
           return Fork && Fork->getRegion() == &F;
         });
}

static Instruction *findCall(Function &F, RuntimeFunction Callee) {
  for (Instruction &I : instructions(F))
    if (isCallOf(&I, Callee))
      return &I;
  return nullptr;
}

/// Where the main thread is alone, and nothing has used a variable yet.
static Instruction *findStart(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  Instruction *Init = findCall(F, OMPRTL___kmpc_target_init);
  if (!Init)
    return &Entry.front();
  // The kernel's arguments are put in variables before that.
  BasicBlock &UserCode = *Entry.getTerminator()->getSuccessor(0);
  while (Instruction *I = Init->getPrevNode()) {
    if (isa<AllocaInst>(I))
      I->moveAfter(Init);
    else
      I->moveBefore(&UserCode.front());
  }
  return &UserCode.front();
}

static void share(Function &F, ArrayRef<AllocaInst *> Variables,
                  OpenMPIRBuilder &OMPBuilder) {
  SmallVector<Instruction *> Ends;
  if (Instruction *Deinit = findCall(F, OMPRTL___kmpc_target_deinit))
    Ends.push_back(Deinit);
  else
    for (BasicBlock &Block : F)
      if (isa<ReturnInst>(Block.getTerminator()))
        Ends.push_back(Block.getTerminator());

  IRBuilder<> B(findStart(F));
  SmallVector<Instruction *> Unused;
  for (AllocaInst *Variable : Variables) {
    Value *Size = B.getInt64(*Variable->getAllocationSize(F.getDataLayout()));
    CallInst *Memory = B.CreateCall(
        OMPBuilder.getOrCreateRuntimeFunctionPtr(OMPRTL___kmpc_alloc_shared),
        Size, Variable->getName());
    Memory->addRetAttr(
        Attribute::getWithAlignment(B.getContext(), Variable->getAlign()));
    // They are freed in the reverse order.
    for (Instruction *&End : Ends)
      End = IRBuilder<>(End).CreateCall(
          OMPBuilder.getOrCreateRuntimeFunctionPtr(OMPRTL___kmpc_free_shared),
          {Memory, Size});

    if (Variable->getType() == Memory->getType())
      Variable->replaceAllUsesWith(Memory);
    for (User *Cast : Variable->users()) {
      Cast->replaceAllUsesWith(Memory);
      Unused.push_back(cast<Instruction>(Cast));
    }
    Unused.push_back(Variable);
  }
  for (Instruction *I : Unused)
    I->eraseFromParent();
}

void gpu::shareStackVariables(Module &M) {
  const ForkingFunctions Forking(M);
  OpenMPIRBuilder OMPBuilder(M);
  OMPBuilder.initialize();
  for (Function &F : M) {
    if (F.isDeclaration() || !Forking.contains(&F) || isInParallel(F))
      continue;
    SmallVector<AllocaInst *> Variables;
    for (Instruction &I : F.getEntryBlock()) {
      auto *Variable = dyn_cast<AllocaInst>(&I);
      if (Variable && Variable->isStaticAlloca() &&
          (!Variable->getAddressSpace() ||
           all_of(Variable->users(), IsaPred<AddrSpaceCastInst>)) &&
          mayReachWorkers(Variable, Forking))
        Variables.push_back(Variable);
    }
    if (!Variables.empty())
      share(F, Variables, OMPBuilder);
  }
}
