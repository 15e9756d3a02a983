//===- Backend.cpp - An image's IR through the NVPTX back end -------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JITBackEnd.h"
#include "Reader.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <mutex>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

/// The default handler would end the process at an error.
struct ErrorCollector : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &Problem) override {
    if (Problem.getSeverity() == DS_Error) {
      raw_string_ostream OS(Errors);
      DiagnosticPrinterRawOStream Printer(OS);
      Problem.print(Printer);
    }
    return true;
  }
  std::string Errors;
};

} // namespace

static Expected<std::unique_ptr<TargetMachine>>
createTargetMachine(const Module &M, unsigned OptLevel) {
  static std::once_flag Registered;
  std::call_once(Registered, omp::target::registerBackEnd,
                 Triple(M.getTargetTriple()));
  std::string Problem;
  const Target *NVPTX =
      TargetRegistry::lookupTarget(M.getTargetTriple(), Problem);
  if (!NVPTX)
    return createStringError(Problem);
  return std::unique_ptr<TargetMachine>(NVPTX->createTargetMachine(
      M.getTargetTriple(), omp::target::getTargetAttribute(M, "target-cpu"),
      omp::target::getTargetAttribute(M, "target-features"), TargetOptions(),
      std::nullopt, std::nullopt,
      *CodeGenOpt::getLevel(static_cast<int>(OptLevel))));
}

/// PTX has no list of constructors. The back end puts the address of each in a
/// variable whose name ends in the priority.
static void listStructors(Module &M) {
  for (GlobalVariable &Variable : M.globals()) {
    const StringRef Name = Variable.getName();
    const bool Constructs = Name.starts_with("__init_array_object_");
    int Priority = 0;
    if ((!Constructs && !Name.starts_with("__fini_array_object_")) ||
        Name.rsplit('_').second.getAsInteger(10, Priority))
      continue;
    auto *Address = cast<Constant>(Variable.getInitializer()->getOperand(0));
    (Constructs ? appendToGlobalCtors : appendToGlobalDtors)(
        M, cast<Function>(Address->getOperand(0)), Priority, nullptr);
  }
}

Expected<std::unique_ptr<Module>> ptx::compileAndRead(Module &M,
                                                      unsigned OptLevel) {
  auto Machine = createTargetMachine(M, OptLevel);
  if (!Machine)
    return Machine.takeError();
  auto Handler = std::make_unique<ErrorCollector>();
  const std::string &Errors = Handler->Errors;
  M.getContext().setDiagnosticHandler(std::move(Handler));

  SmallString<0> Text;
  {
    raw_svector_ostream OS(Text);
    legacy::PassManager Passes;
    Passes.add(new TargetLibraryInfoWrapperPass(Triple(M.getTargetTriple())));
    (*Machine)->addPassesToEmitFile(Passes, OS, nullptr,
                                    CodeGenFileType::AssemblyFile);
    Passes.run(M);
  }
  if (!Errors.empty())
    return createStringError("the NVPTX back end failed: " + Errors);
  auto Result = read(Text.str(), M.getContext(), &M);
  if (Result)
    listStructors(**Result);
  return Result;
}
