//===- Reader.cpp - Units of PTX as a module ------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reader.h"
#include "Lowering.h"
#include "Translator.h"
#include "check/Instrument.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;
using namespace llvm::omp::target::vgpu::ptx;

/// That of NVPTX, with offsets for shared and local memory: see Memory.cpp.
static constexpr StringLiteral Layout =
    "e-p3:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64";

static GlobalValue::LinkageTypes getLinkage(Linkage Link) {
  if (Link == Linkage::Internal)
    return GlobalValue::InternalLinkage;
  return Link == Linkage::Weak ? GlobalValue::WeakAnyLinkage
                               : GlobalValue::ExternalLinkage;
}

/// A packed structure of runs of bytes, with the addresses in between.
static Expected<Constant *> createInitializer(const Variable &V, Module &M) {
  LLVMContext &C = M.getContext();
  const unsigned ElementSize = V.Element.getBits() / 8;
  SmallVector<Constant *> Pieces;
  SmallVector<uint8_t> Bytes;
  uint64_t Size = 0;
  auto Add = [&](Constant *Piece) {
    Size += M.getDataLayout().getTypeAllocSize(Piece->getType());
    Pieces.push_back(Piece);
  };
  auto EndRun = [&] {
    if (!Bytes.empty())
      Add(ConstantDataArray::get(C, Bytes));
    Bytes.clear();
  };

  for (size_t Index = 0; Index < V.Initializer.size(); ++Index) {
    const Operand &Element = V.Initializer[Index];
    if (Element.Name.empty()) {
      for (const unsigned Byte : seq(ElementSize))
        Bytes.push_back(Byte < 8 ? Element.Number >> 8 * Byte : 0);
      continue;
    }
    Constant *Target = M.getNamedValue(Element.Name);
    if (!Target)
      return createStringError("the PTX does not declare '" + Element.Name +
                               "'");
    // The back end writes the eight bytes of an unaligned address in a row.
    if (Element.Is == Operand::ByteOfAddress)
      Index += 7;
    EndRun();
    Type *Long = Type::getInt64Ty(C);
    Target = ConstantExpr::getPtrToInt(Target, Long);
    Add(ConstantExpr::getAdd(Target, ConstantInt::get(Long, Element.Number)));
  }
  EndRun();
  if (Size < V.getSize())
    Add(Constant::getNullValue(
        ArrayType::get(Type::getInt8Ty(C), V.getSize() - Size)));
  return ConstantStruct::getAnon(C, Pieces, /*Packed=*/true);
}

Expected<GlobalVariable *> ptx::createGlobal(const Variable &V, Module &M) {
  Constant *Initializer = nullptr;
  if (Error Err = createInitializer(V, M).moveInto(Initializer))
    return Err;
  auto *Result = new GlobalVariable(
      M, Initializer->getType(), /*isConstant=*/false, getLinkage(V.Link),
      V.Link == Linkage::Extern ? nullptr : Initializer, V.Name,
      /*InsertBefore=*/nullptr, GlobalValue::NotThreadLocal,
      V.Where == Space::Shared ? SharedAddressSpace : 0);
  Result->setAlignment(Align(bit_ceil<uint64_t>(
      std::max<uint64_t>(V.Alignment, V.Element.getBits() / 8))));
  return Result;
}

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
