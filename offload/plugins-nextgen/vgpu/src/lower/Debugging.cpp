//===- Debugging.cpp - Device code under a debugger -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Debugging.h"
#include "HostCalls.h"
#include "machine/Focus.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

DebugInfoKeeper::DebugInfoKeeper(const Module &M) {
  for (const GlobalVariable &Variable : M.globals())
    if (!Variable.isDeclaration())
      Variable.getDebugInfo(Descriptions.emplace_back());
}

/// Remove the part that names an address space. The host has only one.
static DIExpression *removeAddressSpace(DIExpression *Location) {
  SmallVector<DIExpression::ExprOperand> Kept;
  for (const DIExpression::ExprOperand &Operation : Location->expr_ops()) {
    // The two operations before this one push the space's number.
    if (Operation.getOp() == dwarf::DW_OP_xderef && Kept.size() >= 2)
      Kept.pop_back_n(2);
    else
      Kept.push_back(Operation);
  }
  SmallVector<uint64_t> Elements;
  for (const DIExpression::ExprOperand &Operation : Kept)
    Operation.appendToVector(Elements);
  return DIExpression::get(Location->getContext(), Elements);
}

/// Optimized code for NVPTX has its lines as PTX directives, which mean nothing
/// to the host. Make them line tables.
static void requestLineTables(Module &M) {
  DebugInfoFinder Finder;
  Finder.processModule(M);
  DenseMap<DICompileUnit *, DICompileUnit *> Replacements;
  for (DICompileUnit *Unit : Finder.compile_units())
    if (Unit->isDebugDirectivesOnly())
      Replacements[Unit] = DIBuilder(M).createCompileUnit(
          Unit->getSourceLanguage(), Unit->getFile(), Unit->getProducer(),
          Unit->isOptimized(), /*Flags=*/"", /*RV=*/0, /*SplitName=*/"",
          DICompileUnit::LineTablesOnly);
  for (DISubprogram *Function : Finder.subprograms())
    if (DICompileUnit *Unit = Replacements.lookup(Function->getUnit()))
      Function->replaceUnit(Unit);
}

/// DWARF can locate a variable only through one of the module's own. So add one
/// that holds \p Address, and go on from that with \p Steps.
static void locateThrough(Module &M, const void *Address,
                          ArrayRef<uint64_t> Steps, DIGlobalVariable *Source) {
  LLVMContext &C = M.getContext();
  auto *Anchor = new GlobalVariable(
      M, PointerType::getUnqual(C), /*isConstant=*/true,
      GlobalValue::InternalLinkage,
      getHostAddress(Address, PointerType::getUnqual(C)), "anchor");
  SmallVector<uint64_t> Location = {dwarf::DW_OP_deref};
  append_range(Location, Steps);
  Anchor->addDebugInfo(DIGlobalVariableExpression::get(
      C, Source, DIExpression::get(C, Location)));
}

/// A unit of their own has these, since those of line tables hold no variables.
static void describeFocus(Module &M) {
  DIBuilder B(M);
  DIFile *File = B.createFile("<virtual GPU>", "");
  DICompileUnit *Unit =
      B.createCompileUnit(dwarf::DW_LANG_C99, File, /*Producer=*/"",
                          /*isOptimized=*/false, /*Flags=*/"", /*RV=*/0);
  DIType *Number = B.createBasicType("long", 64, dwarf::DW_ATE_signed);
  auto Describe = [&](StringRef Name, const uint64_t &Value) {
    locateThrough(M, &Value, {},
                  B.createGlobalVariableExpression(Unit, Name, "", File, 0,
                                                   Number,
                                                   /*IsLocalToUnit=*/false)
                      ->getVariable());
  };
  Describe("vgpu_team", Focus::get().Team);
  Describe("vgpu_thread", Focus::get().Thread);
  B.finalize();
}

void DebugInfoKeeper::adapt(Module &M, ArrayRef<Variable> Variables) const {
  for (Function &F : M) {
    // The lowering gives a body to functions that were only declared.
    if (F.getSubprogram() && !F.getSubprogram()->isDefinition())
      F.setSubprogram(nullptr);
    if (F.isDeclaration())
      continue;
    F.addFnAttr("frame-pointer", "all");
    for (Instruction &I : instructions(F))
      for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
        Record.setExpression(removeAddressSpace(Record.getExpression()));
  }
  requestLineTables(M);
  for (auto [V, Sources] : zip_equal(Variables, Descriptions)) {
    for (const DIGlobalVariableExpression *Source : Sources) {
      if (Source->getExpression()->isFragment())
        continue;
      if (V.IsShared)
        locateThrough(M, static_cast<const void *>(&Focus::get().Shared),
                      {dwarf::DW_OP_deref, dwarf::DW_OP_plus_uconst, V.Start},
                      Source->getVariable());
      else
        locateThrough(M, bit_cast<const void *>(V.Start), {},
                      Source->getVariable());
    }
  }
  describeFocus(M);
}
