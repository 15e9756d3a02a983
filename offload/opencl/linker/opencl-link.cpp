//===- opencl-link.cpp - The linker of the OpenCL layer -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Links bitcode and SPIR-V files into a program binary. The layer runs this as
// a process of its own: the application may hold another LLVM, and must outlive
// a crash. The output file is made only on success.
//
//===----------------------------------------------------------------------===//

#include "Linker.h"
#include "SPIRV.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/Triple.h"

#include <csignal>

using namespace llvm;
using namespace llvm::opencl;

namespace {
enum class OutputKind { Library, Executable, Verdict };
} // namespace

static cl::OptionCategory Category("opencl-link options");
static cl::list<std::string> InputFiles(cl::Positional, cl::OneOrMore,
                                        cl::desc("<bitcode or SPIR-V>"),
                                        cl::cat(Category));
static cl::opt<std::string> OutputFile("o", cl::Required,
                                       cl::desc("The file to write"),
                                       cl::cat(Category));
static cl::opt<OutputKind> Emit(
    "emit", cl::Required, cl::desc("What to write"), cl::cat(Category),
    cl::values(clEnumValN(OutputKind::Library, "library", "Linked IR"),
               clEnumValN(OutputKind::Executable, "executable", "SPIR-V"),
               clEnumValN(OutputKind::Verdict, "verdict",
                          "'valid', or 'foreign' for another target's IR")));
static cl::opt<bool> NoInline("no-inline", cl::desc("Keep the calls"),
                              cl::cat(Category));
static cl::opt<bool> HasFMA("device-has-fma",
                            cl::desc("Fuse what may be fused"),
                            cl::cat(Category));
static cl::opt<unsigned> AddressBits("address-bits", cl::init(64),
                                     cl::desc("The size of a pointer"),
                                     cl::cat(Category));
static cl::opt<std::string> TranslatorPath("translator",
                                           cl::desc("The path of llvm-spirv"),
                                           cl::cat(Category));
static cl::opt<std::string> ValidatorPath("validator",
                                          cl::desc("The path of spirv-val"),
                                          cl::cat(Category));
static cl::opt<std::string> MaxVersion("device-spirv-version", cl::init("1.0"),
                                       cl::desc("The newest SPIR-V to write"),
                                       cl::cat(Category));
static cl::list<std::string> Extensions("device-spirv-extension",
                                        cl::desc("An extension to allow"),
                                        cl::cat(Category));

static Translator getTranslator() {
  return {TranslatorPath, ValidatorPath, MaxVersion, Extensions};
}

static bool isForOpenCL(const Triple &Target) {
  return Target.isSPIR() || (Target.isSPIRV() && !Target.isSPIRVLogical());
}

static Expected<std::string> readInput(const std::string &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

static Expected<std::unique_ptr<Module>>
parseUnit(StringRef Bytes, const std::string &Name, LLVMContext &Context) {
  auto Fail = [&](const Twine &Why) {
    return createStringError(Name + ": error: " + Why);
  };
  Expected<std::string> Bitcode = SPIRVSummary::hasMagic(Bytes)
                                      ? getTranslator().toBitcode(Bytes)
                                      : Bytes.str();
  if (!Bitcode)
    return createStringError(Name + ": " + toString(Bitcode.takeError()));
  auto Unit = parseBitcodeFile({*Bitcode, Name}, Context);
  if (!Unit)
    return Fail(toString(Unit.takeError()));
  Module &M = **Unit;
  std::string Problems;
  if (raw_string_ostream OS(Problems); verifyModule(M, &OS))
    return Fail(Problems);

  Triple Target(M.getTargetTriple());
  if (!isForOpenCL(Target) || Target.getArchPointerBitWidth() != AddressBits)
    return Fail("it is for " + Target.str() + ", not for this device");
  M.setTargetTriple(AddressBits == 64 ? "spir64" : "spir");
  return Unit;
}

static Expected<std::string> judge(StringRef Bytes) {
  if (SPIRVSummary::hasMagic(Bytes)) {
    if (Error Err = getTranslator().validate(Bytes))
      return std::move(Err);
    return "valid";
  }
  Expected<std::string> Target = getBitcodeTargetTriple({Bytes, "input"});
  if (!Target)
    return Target.takeError();
  if (!isForOpenCL(Triple(*Target)))
    return "foreign";
  LLVMContext Context;
  if (Error Err = parseUnit(Bytes, "input", Context).takeError())
    return std::move(Err);
  return "valid";
}

static Error makeExecutable(Module &M, Binary &B) {
  describeProgram(M, B);
  keepOnlyKernels(M);
  UndefinedSymbols Undefined(M);
  if (Error Err = Undefined.checkBeforeTranslation())
    return Err;
  if (Error Err = checkNoRecursion(M))
    return Err;
  if (!NoInline)
    inlineCalls(M);
  if (HasFMA)
    fuseMultiplyAdds(M);
  if (Error Err = getTranslator().toSPIRV(M).moveInto(B.Code))
    return Err;
  Expected<SPIRVSummary> Summary = SPIRVSummary::read(B.Code);
  if (!Summary)
    return Summary.takeError();
  return Undefined.checkImports(Summary->Imports);
}

static Expected<std::string> produceOutput() {
  LLVMContext Context;
  std::vector<std::unique_ptr<Module>> Units;
  for (const std::string &Path : InputFiles) {
    Expected<std::string> Bytes = readInput(Path);
    if (!Bytes)
      return Bytes.takeError();
    if (Emit == OutputKind::Verdict)
      return judge(*Bytes);
    std::string Name = "input " + std::to_string(Units.size());
    if (Error Err =
            parseUnit(*Bytes, Name, Context).moveInto(Units.emplace_back()))
      return std::move(Err);
    // Producers spell the one layout of SPIR in several ways.
    Units.back()->setDataLayout(Units.front()->getDataLayout());
  }
  Expected<std::unique_ptr<Module>> Program = linkUnits(Units);
  if (!Program)
    return Program.takeError();

  Binary B;
  B.AddressBits = AddressBits;
  if (Emit == OutputKind::Library) {
    B.Kind = BinaryKind::Library;
    raw_string_ostream OS(B.Code);
    WriteBitcodeToFile(**Program, OS);
  } else {
    B.Kind = BinaryKind::Executable;
    if (Error Err = makeExecutable(**Program, B))
      return std::move(Err);
  }
  return B.encode();
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  // An ignored SIGCHLD is inherited from the application, and would leave no
  // exit status of llvm-spirv or spirv-val to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Argc, Argv, "The linker of the OpenCL layer\n");
  Error Err = writeToOutput(OutputFile, [](raw_ostream &OS) -> Error {
    Expected<std::string> Output = produceOutput();
    if (!Output)
      return Output.takeError();
    OS << *Output;
    return Error::success();
  });
  if (!Err)
    return 0;
  errs() << toString(std::move(Err)) << '\n';
  return 1;
}
