//===- Translator.cpp - Between LLVM IR and SPIR-V ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The translator exits on what it cannot handle, and comes with an LLVM of its
// own, so it runs as a process.
//
//===----------------------------------------------------------------------===//

#include "Linker.h"
#include "Workspace.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace llvm::opencl;

static Error toolError(const Twine &What, StringRef Log) {
  return createStringError("error: " + What + "\n" + Log.rtrim());
}

Error Translator::validate(StringRef SPIRV) const {
  std::string Log;
  Workspace W(Log);
  if (!W.run({Validator, W.write("in.spv", SPIRV)}))
    return toolError("the SPIR-V module did not pass validation", Log);
  return Error::success();
}

Expected<std::string> Translator::toBitcode(StringRef SPIRV) const {
  std::string Log;
  Workspace W(Log);
  // SPV-IR has a function for each instruction, so nothing is lost on the way
  // back, as it would be in OpenCL C's built-in functions.
  W.run({Program, "-r", "--spirv-target-env=SPV-IR", W.write("in.spv", SPIRV),
         "-o", W.getPath("out.bc")});
  if (std::optional<std::string> Bitcode = W.read("out.bc"))
    return *Bitcode;
  return toolError("the SPIR-V module cannot be read", Log);
}

/// Linking gives the module each unit's version and source language. The
/// translator wants one, and lowers built-in functions only for OpenCL C.
static void keepOneVersion(Module &M) {
  std::pair<uint64_t, uint64_t> Newest = {1, 2};
  NamedMDNode *Versions = M.getOrInsertNamedMetadata("opencl.ocl.version");
  for (const MDNode *Node : Versions->operands()) {
    auto Get = [&](unsigned I) {
      return mdconst::extract<ConstantInt>(Node->getOperand(I))->getZExtValue();
    };
    Newest = std::max(Newest, {Get(0), Get(1)});
  }
  auto Make = [&](uint64_t Number) {
    Type *Int32 = Type::getInt32Ty(M.getContext());
    return ConstantAsMetadata::get(ConstantInt::get(Int32, Number));
  };
  Versions->clearOperands();
  Versions->addOperand(
      MDNode::get(M.getContext(), {Make(Newest.first), Make(Newest.second)}));
  for (StringRef Name :
       {"spirv.Source", "spirv.MemoryModel", "spirv.Generator",
        "opencl.spir.version", "opencl.cxx.version", "llvm.ident"})
    if (NamedMDNode *Node = M.getNamedMetadata(Name))
      Node->eraseFromParent();
}

/// A unit that declares `extern T A[]` indexes it as an array of no elements,
/// which SPIR-V does not have. Index it as a pointer to T.
static void dropEmptyArrayTypes(Module &M) {
  SmallVector<User *> Users;
  for (GlobalVariable &G : M.globals())
    append_range(Users, G.users());
  for (User *U : Users) {
    auto *GEP = dyn_cast<GEPOperator>(U);
    auto *Array =
        GEP ? dyn_cast<ArrayType>(GEP->getSourceElementType()) : nullptr;
    if (!Array || Array->getNumElements())
      continue;
    // On constants, the builder makes a constant and needs no position.
    IRBuilder<> Builder(M.getContext());
    auto *I = dyn_cast<Instruction>(GEP);
    if (I)
      Builder.SetInsertPoint(I);
    GEP->replaceAllUsesWith(
        Builder.CreateGEP(Array->getElementType(), GEP->getPointerOperand(),
                          SmallVector<Value *>(drop_begin(GEP->indices())), "",
                          GEP->getNoWrapFlags()));
    if (I)
      I->eraseFromParent();
  }
}

Expected<std::string> Translator::toSPIRV(Module &M) const {
  StripDebugInfo(M);
  dropEmptyArrayTypes(M);
  keepOneVersion(M);
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(M, OS);

  // A driver may take an extension that it does not implement, and then compute
  // wrong results.
  std::string Allowed = "--spirv-ext=-all";
  for (const std::string &Extension : Extensions)
    Allowed += ",+" + Extension;
  std::string Log;
  Workspace W(Log);
  W.run({Program, Allowed, "--spirv-max-version=" + MaxVersion,
         W.write("in.bc", Bitcode), "-o", W.getPath("out.spv")});
  std::optional<std::string> SPIRV = W.read("out.spv");
  if (!SPIRV)
    return toolError("the program has no form in this device's SPIR-V", Log);
  if (Error Err = validate(*SPIRV))
    return std::move(Err);
  return *SPIRV;
}
