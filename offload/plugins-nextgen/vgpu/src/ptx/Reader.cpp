//===- Reader.cpp - Units of PTX as a module ------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reader.h"
#include "Translator.h"
#include "Variables.h"
#include "ir/Conventions.h"
#include "ir/Values.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;
using namespace llvm::omp::target::vgpu::ptx;

/// NVPTX's data layout, but with 32-bit pointers to shared and local memory,
/// which are offsets: see Memory.cpp.
static constexpr StringLiteral Layout =
    "e-p3:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64";

namespace {

class UnitReader {
public:
  UnitReader(const Unit &Code, Module &M, const Module *Source)
      : Code(Code), M(M), Source(Source), Debug(M) {}

  Error run() {
    // Definitions first, since their types are the ones that count.
    for (const bool IsDefinition : {true, false})
      for (const Routine &R : Code.Routines)
        if (R.Body.has_value() == IsDefinition && !M.getFunction(R.Name))
          declare(R);
    for (const Variable &V : Code.Variables)
      if (Error Err = createGlobal(V, M).takeError())
        return Err;
    if (!Code.Files.empty()) {
      Debug.createCompileUnit(dwarf::DW_LANG_C, getFile(1), "", false, "", 0);
      M.addModuleFlag(Module::Warning, "Debug Info Version",
                      DEBUG_METADATA_VERSION);
    }
    for (const Routine &R : Code.Routines)
      if (Error Err = R.Body ? define(R) : Error::success())
        return Err;
    for (auto [Name, Target] : Code.Aliases)
      if (Error Err = defineAlias(Name, Target))
        return Err;
    Debug.finalize();
    return Error::success();
  }

private:
  DIFile *getFile(unsigned Number) {
    return Debug.createFile(Code.Files.lookup(Number), "");
  }

  void declare(const Routine &R) {
    FunctionType *Ty = getFunctionType(
        R.Result ? &*R.Result : nullptr,
        SmallVector<const Variable *>(make_pointer_range(R.Parameters)),
        M.getContext());
    const Function *Known =
        Source && !R.Body ? Source->getFunction(R.Name) : nullptr;
    auto IsScalar = [](Type *T) { return !T->isAggregateType(); };
    if (Known && all_of(Known->getFunctionType()->subtypes(), IsScalar))
      Ty = Known->getFunctionType();
    GlobalValue::LinkageTypes Link = getLinkage(R.Link);
    if (!R.Body)
      Link = GlobalValue::ExternalLinkage;
    Function *F = Function::Create(Ty, Link, R.Name, M);
    if (R.IsKernel) {
      F->addFnAttr("kernel");
      F->addFnAttr(FromPTXAttribute);
    }
    if (R.MaxThreads)
      F->addFnAttr(MaxThreadsAttribute, std::to_string(R.MaxThreads));
  }

  Error define(const Routine &R) {
    Function &F = *M.getFunction(R.Name);
    if (!F.isDeclaration())
      return createStringError("the PTX defines '" + R.Name + "' twice");
    if (R.IsKernel && any_of(R.Parameters, [](auto &V) { return V.Length; }))
      return createStringError("the kernel '" + R.Name +
                               "' takes a structure by value");
    if (Code.Files.empty())
      return Translator(F).translateRoutine(R);

    DISubprogram *Scope =
        Debug.createFunction(getFile(1), R.Name, R.Name, getFile(1), 0,
                             Debug.createSubroutineType({}), 0,
                             DINode::FlagZero, DISubprogram::SPFlagDefinition);
    F.setSubprogram(Scope);
    DenseMap<unsigned, DILocalScope *> InFile;
    auto Locate = [&](const Statement &S) -> DebugLoc {
      DILocalScope *&In = InFile[S.File];
      if (!In)
        In = Debug.createLexicalBlockFile(Scope, getFile(S.File));
      return DILocation::get(M.getContext(), S.Line, 0, In);
    };
    return Translator(F, Locate).translateRoutine(R);
  }

  Error defineAlias(StringRef Name, StringRef Target) {
    Function *Declared = M.getFunction(Name);
    Function *Defined = M.getFunction(Target);
    if (!Declared || !Defined || Defined->isDeclaration())
      return createStringError("the PTX does not define '" + Target + "'");
    GlobalAlias *Alias =
        GlobalAlias::create(GlobalValue::WeakAnyLinkage, "", Defined);
    Alias->takeName(Declared);
    Declared->replaceAllUsesWith(Defined);
    Declared->eraseFromParent();
    return Error::success();
  }

  const Unit &Code;
  Module &M;
  const Module *Source;
  DIBuilder Debug;
};

} // namespace

Expected<std::unique_ptr<Module>> ptx::read(ArrayRef<StringRef> Units,
                                            LLVMContext &Context,
                                            const Module *Source) {
  std::unique_ptr<Module> Linked;
  for (const StringRef Text : Units) {
    Expected<Unit> Code = parseUnit(Text);
    if (!Code)
      return Code.takeError();
    auto M = std::make_unique<Module>("PTX", Context);
    M->setTargetTriple("nvptx64-nvidia-cuda");
    M->setDataLayout(Layout);
    if (Error Err = UnitReader(*Code, *M, Source).run())
      return Err;
    if (!Linked)
      Linked = std::move(M);
    else if (Linker::linkModules(*Linked, std::move(M)))
      return createStringError("the units of PTX do not link");
  }
  if (!Linked)
    return createStringError("there is no PTX");
  for (Function &F : *Linked)
    promoteVariables(F);
  return Linked;
}
