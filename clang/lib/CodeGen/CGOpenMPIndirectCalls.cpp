//===- CGOpenMPIndirectCalls.cpp - Calls through host addresses -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPIndirectCalls.h"
#include "CGCXXABI.h"
#include "CGOpenMPKernelName.h"
#include "CodeGenFunction.h"
#include "clang/AST/OpenMPMappedClasses.h"
#include "clang/AST/OpenMPThreads.h"
#include "clang/AST/VTableBuilder.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Frontend/Offloading/Utility.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"

using namespace clang;
using namespace CodeGen;

static constexpr llvm::StringLiteral LookupName =
    "__llvm_omp_indirect_call_lookup";
/// The metadata of a lookup that names the class.
static constexpr llvm::StringLiteral ClassKind = "omp.class";

static bool looksUpAddresses(const CodeGenModule &CGM) {
  // The device runtime calls only functions of the device.
  const std::pair<std::string, bool> InRuntime("OMPTARGET_DEVICE_RUNTIME",
                                               /*IsUndef=*/false);
  return CGM.getLangOpts().OpenMPIsTargetDevice &&
         isOMPForGPU(CGM.getContext()) &&
         !llvm::is_contained(CGM.getPreprocessorOpts().Macros, InRuntime);
}

static std::string getTableName(CodeGenModule &CGM,
                                const CXXRecordDecl *Class) {
  std::string Name;
  llvm::raw_string_ostream OS(Name);
  CGM.getCXXABI().getMangleContext().mangleCXXVTable(Class, OS);
  return Name;
}

llvm::Value *CodeGen::emitDeviceLookup(CodeGenFunction &CGF,
                                       llvm::Value *Pointer,
                                       const CXXRecordDecl *Class) {
  CodeGenModule &CGM = CGF.CGM;
  if (!looksUpAddresses(CGM) || isa<llvm::Constant>(Pointer))
    return Pointer;
  llvm::CallInst *Call = CGF.EmitNounwindRuntimeCall(
      CGM.CreateRuntimeFunction(llvm::FunctionType::get(CGF.VoidPtrTy,
                                                        CGF.VoidPtrTy,
                                                        /*isVarArg=*/false),
                                LookupName),
      CGF.Builder.CreateAddrSpaceCast(Pointer, CGF.VoidPtrTy));
  // The table is constant while a kernel runs.
  Call->setDoesNotAccessMemory();
  Call->setIsNoInline();
  Call->addFnAttr(llvm::Attribute::WillReturn);
  if (Class)
    Call->setMetadata(
        ClassKind,
        llvm::MDNode::get(CGM.getLLVMContext(),
                          llvm::MDString::get(CGM.getLLVMContext(),
                                              getTableName(CGM, Class))));
  return CGF.Builder.CreateAddrSpaceCast(Call, Pointer->getType());
}

/// In a set of offsets, stands for any: that of a pointer to a member function.
static constexpr int64_t AnyOffset = INT32_MIN;

/// Note where \p Pointer, at \p Offset in a virtual table, is read.
static void findReads(const llvm::Value &Pointer, int64_t Offset,
                      const llvm::DataLayout &Layout,
                      llvm::DenseSet<int64_t> &Offsets) {
  for (const llvm::User *User : Pointer.users()) {
    const auto *Element = dyn_cast<llvm::GEPOperator>(User);
    llvm::APInt Step(64, 0);
    if (isa<llvm::LoadInst>(User))
      Offsets.insert(Offset);
    else if (isa<llvm::CastInst>(User) ||
             (Element && Element->accumulateConstantOffset(Layout, Step)))
      findReads(*User, Offset + Step.getSExtValue(), Layout, Offsets);
    else
      Offsets.insert(AnyOffset);
  }
}

/// The offsets that this unit's device code reads, by the class that it sees.
using ReadOffsets = llvm::StringMap<llvm::DenseSet<int64_t>>;

static ReadOffsets findReads(const llvm::Module &M) {
  ReadOffsets Reads;
  if (const llvm::Function *Lookup = M.getFunction(LookupName))
    for (const llvm::User *Call : Lookup->users())
      if (const llvm::MDNode *Class =
              cast<llvm::Instruction>(Call)->getMetadata(ClassKind))
        findReads(
            *Call, 0, M.getDataLayout(),
            Reads[cast<llvm::MDString>(Class->getOperand(0))->getString()]);
  return Reads;
}

static bool isCalled(CodeGenModule &CGM, const VTableLayout &Layout,
                     size_t Slot, const ReadOffsets &Reads) {
  return llvm::any_of(Layout.getAddressPoints(), [&](const auto &Point) {
    const auto Offsets = Reads.find(getTableName(CGM, Point.first.getBase()));
    const size_t Start = Layout.getVTableOffset(Point.second.VTableIndex);
    const size_t First = Start + Point.second.AddressPointIndex;
    return Offsets != Reads.end() && Slot >= First &&
           Slot < Start + Layout.getVTableSize(Point.second.VTableIndex) &&
           (Offsets->second.contains(AnyOffset) ||
            Offsets->second.contains((Slot - First) * CGM.PointerSizeInBytes));
  });
}

static bool isForDevice(const CXXMethodDecl *Method) {
  const auto Kind = OMPDeclareTargetDeclAttr::getDeviceType(Method);
  return Method->isVirtual() && Kind &&
         *Kind != OMPDeclareTargetDeclAttr::DT_Host;
}

static bool hasDeviceFunction(const CXXRecordDecl *Class) {
  return llvm::any_of(Class->methods(), isForDevice) ||
         llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
           return hasDeviceFunction(Base.getType()->getAsCXXRecordDecl());
         });
}

/// The classes of which the host may hand objects to a device.
static SmallVector<const CXXRecordDecl *> findClasses(const ASTContext &C) {
  SmallVector<const CXXRecordDecl *> Classes;
  for (const Type *Ty : C.getTypes()) {
    const auto *Class =
        isa<RecordType>(Ty) ? Ty->getAsCXXRecordDecl() : nullptr;
    if (Class && Class->isCompleteDefinition() &&
        !Class->isDependentContext() && Class->isDynamicClass() &&
        !Class->isAbstract() &&
        !C.getSourceManager().isInSystemHeader(Class->getLocation()) &&
        (isOMPMappedClass(*Class) || hasDeviceFunction(Class)))
      Classes.push_back(Class);
  }
  return Classes;
}

static void defineForRuntime(CodeGenModule &CGM, const Twine &Name,
                             llvm::Constant *Value) {
  auto *Variable = new llvm::GlobalVariable(
      CGM.getModule(), Value->getType(), /*isConstant=*/false,
      llvm::GlobalValue::WeakAnyLinkage, Value, Name);
  Variable->setAlignment(CGM.getPointerAlign().getAsAlign());
  Variable->setVisibility(llvm::GlobalValue::ProtectedVisibility);
}

static llvm::Constant *getBlankTable(CodeGenModule &CGM,
                                     const VTableLayout &Layout) {
  auto *Trap = cast<llvm::Constant>(
      CGM.CreateRuntimeFunction(
             llvm::FunctionType::get(CGM.VoidTy, /*isVarArg=*/false),
             "__kmpc_missing_virtual")
          .getCallee());
  SmallVector<llvm::Constant *> Words;
  for (const VTableComponent &Word : Layout.vtable_components()) {
    CharUnits Offset;
    if (Word.getKind() == VTableComponent::CK_VCallOffset)
      Offset = Word.getVCallOffset();
    else if (Word.getKind() == VTableComponent::CK_VBaseOffset)
      Offset = Word.getVBaseOffset();
    else if (Word.getKind() == VTableComponent::CK_OffsetToTop)
      Offset = Word.getOffsetToTop();
    Words.push_back(Word.isFunctionPointerKind()
                        ? Trap
                        : llvm::ConstantExpr::getIntToPtr(CGM.getSize(Offset),
                                                          CGM.VoidPtrTy));
  }
  return llvm::ConstantArray::get(
      llvm::ArrayType::get(CGM.VoidPtrTy, Words.size()), Words);
}

static llvm::Constant *
getSlotFunction(CodeGenModule &CGM, const VTableLayout &Layout, size_t Slot) {
  const GlobalDecl Function = Layout.vtable_components()[Slot].getGlobalDecl();
  llvm::Constant *Direct = CGM.GetAddrOfFunction(
      Function, CGM.getTypes().GetFunctionTypeForVTable(Function),
      /*ForVTable=*/true);
  const auto *Thunk =
      llvm::find_if(Layout.vtable_thunks(),
                    [&](const auto &Other) { return Other.first == Slot; });
  if (Thunk == Layout.vtable_thunks().end())
    return Direct;
  // Thunks are emitted with their function.
  std::string Name;
  llvm::raw_string_ostream OS(Name);
  MangleContext &Mangler = CGM.getCXXABI().getMangleContext();
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Function.getDecl()))
    Mangler.mangleCXXDtorThunk(Destructor, Function.getDtorType(),
                               Thunk->second, /*ElideOverrideInfo=*/true, OS);
  else
    Mangler.mangleThunk(cast<CXXMethodDecl>(Function.getDecl()), Thunk->second,
                        /*ElideOverrideInfo=*/true, OS);
  return CGM.GetAddrOfThunk(
      Name, CGM.getTypes().GetFunctionTypeForVTable(Function), Function);
}

static bool emitSlots(CodeGenModule &CGM, const CXXRecordDecl *Class,
                      const std::string &Table, const ReadOffsets &Reads) {
  const VTableLayout &Layout =
      CGM.getItaniumVTableContext().getVTableLayout(Class);
  if (!Reads.empty() && !CGM.getModule().getNamedGlobal(Table))
    defineForRuntime(CGM, Table, getBlankTable(CGM, Layout));
  bool Changed = false;
  for (auto [Slot, Word] : llvm::enumerate(Layout.vtable_components())) {
    const std::string Name = Table + "_" + std::to_string(Slot);
    if (!Word.isUsedFunctionPointerKind() ||
        CGM.getModule().getNamedGlobal(Name))
      continue;
    const CXXMethodDecl *Method = Word.getFunctionDecl();
    const FunctionDecl *Definition = nullptr;
    if (!Method->hasBody(Definition) || Method->isDeleted())
      continue;
    // Only this unit can supply a function that is not inline.
    if (!(isForDevice(Method) && !Definition->isInlined() &&
          !Definition->isTemplateInstantiation()) &&
        !((isForDevice(Method) || isOMPMappedClass(*Class)) &&
          isCalled(CGM, Layout, Slot, Reads)))
      continue;
    if (!CGM.getModule().getNamedGlobal(Table))
      defineForRuntime(CGM, Table, getBlankTable(CGM, Layout));
    defineForRuntime(CGM, Name, getSlotFunction(CGM, Layout, Slot));
    Changed = true;
  }
  return Changed;
}

static void emitHostEntry(CodeGenModule &CGM, const CXXRecordDecl *Class,
                          StringRef Table) {
  constexpr int32_t VirtualTableFlag = 0x20; // OMP_DECLARE_TARGET_VTABLE
  llvm::Module &M = CGM.getModule();
  const std::string Name = getTableName(CGM, Class);
  llvm::GlobalVariable *Own = M.getNamedGlobal(Name);
  // If no unit has the table, there is no such object.
  if (!Own && !Class->isExternallyVisible())
    return;
  if (!Own)
    Own = new llvm::GlobalVariable(M, CGM.VoidPtrTy, /*isConstant=*/true,
                                   llvm::GlobalValue::ExternalWeakLinkage,
                                   nullptr, Name);
  llvm::offloading::emitOffloadingEntry(M, Own, Table,
                                        CGM.getItaniumVTableContext()
                                                .getVTableLayout(Class)
                                                .vtable_components()
                                                .size() *
                                            CGM.PointerSizeInBytes,
                                        VirtualTableFlag, /*Data=*/0,
                                        "omp_offloading_entries");
}

bool CodeGen::emitDeviceVirtualTables(CodeGenModule &CGM) {
  const bool IsDevice = CGM.getLangOpts().OpenMPIsTargetDevice;
  if (!CGM.getLangOpts().CPlusPlus || !isOMPForGPU(CGM.getContext()) ||
      !CGM.getTarget().getCXXABI().isItaniumFamily())
    return false;
  const ReadOffsets Reads = findReads(CGM.getModule());
  bool Changed = false;
  for (const CXXRecordDecl *Class : findClasses(CGM.getContext())) {
    std::string Table = "__omp" + getTableName(CGM, Class);
    if (!Class->isExternallyVisible())
      Table += "_unit" + std::to_string(getMainFileID(CGM));
    if (IsDevice)
      Changed |= emitSlots(CGM, Class, Table, Reads);
    else
      emitHostEntry(CGM, Class, Table);
  }
  return Changed;
}

namespace {
struct FoldDeviceLookupsPass : llvm::PassInfoMixin<FoldDeviceLookupsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &) {
    const llvm::Function *Lookup = F.getParent()->getFunction(LookupName);
    if (!Lookup)
      return llvm::PreservedAnalyses::all();
    bool Changed = false;
    for (llvm::Instruction &I :
         llvm::make_early_inc_range(llvm::instructions(F)))
      if (auto *Call = dyn_cast<llvm::CallInst>(&I);
          Call && Call->getCalledFunction() == Lookup &&
          isa<llvm::Constant>(Call->getArgOperand(0))) {
        Call->replaceAllUsesWith(Call->getArgOperand(0));
        Call->eraseFromParent();
        Changed = true;
      }
    return Changed ? llvm::PreservedAnalyses::none()
                   : llvm::PreservedAnalyses::all();
  }
};
} // namespace

void CodeGen::registerDeviceLookupFolding(llvm::PassBuilder &Builder) {
  Builder.registerPeepholeEPCallback(
      [](llvm::FunctionPassManager &Passes, llvm::OptimizationLevel) {
        Passes.addPass(FoldDeviceLookupsPass());
      });
}
