//===- Image.cpp - A GPU's IR, compiled for the host ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No optimization runs here: the host compiles the very IR that the GPU's back
// end would get, or what the reader makes of that back end's PTX.
//
//===----------------------------------------------------------------------===//

#include "Image.h"
#include "HostJIT.h"
#include "ir/Conventions.h"
#include "ir/Values.h"
#include "lower/Debugging.h"
#include "lower/Instrument.h"
#include "lower/Lowering.h"
#include "ptx/Reader.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/TargetParser.h"
#include "llvm/Transforms/IPO/ExpandVariadics.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

#include <cstring>
#include <map>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// Device functions get this prefix, so that none stands in for a host function
/// of its name that the back end calls, such as memset.
static constexpr StringLiteral FunctionPrefix = "device.";
static constexpr StringLiteral EntryPrefix = "entry.";

static unsigned getWaveSize(const Module &M) {
  for (const Function &F : M) {
    if (!F.hasFnAttribute("kernel") && !F.hasFnAttribute("target-cpu"))
      continue;
    const StringRef Features =
        F.getFnAttribute("target-features").getValueAsString();
    if (Features.contains("+wavefrontsize32"))
      return 32;
    if (Features.contains("+wavefrontsize64"))
      return 64;
  }
  return 64;
}

Expected<std::optional<GPUKind>>
omp::target::vgpu::identifyGPU(StringRef Bitcode) {
  LLVMContext Context;
  auto M = getLazyBitcodeModule(MemoryBufferRef(Bitcode, ""), Context,
                                /*ShouldLazyLoadMetadata=*/true);
  if (!M)
    return M.takeError();
  const Triple Target((*M)->getTargetTriple());
  if (Target.getArch() == Triple::nvptx64)
    return GPUKind{/*IsAMDGPU=*/false, /*WarpSize=*/32};
  if (Target.isAMDGCN())
    return GPUKind{/*IsAMDGPU=*/true, getWaveSize(**M)};
  return std::nullopt;
}

/// The functions of llvm.global_ctors or llvm.global_dtors, by priority.
static SmallVector<Function *> getStructors(const Module &M, StringRef Name) {
  const GlobalVariable *List = M.getNamedGlobal(Name);
  if (!List || !List->hasInitializer())
    return {};
  std::multimap<uint64_t, Function *> ByPriority;
  for (const Value *Operand : List->getInitializer()->operand_values()) {
    const auto *Entry = cast<User>(Operand);
    if (auto *F = dyn_cast<Function>(Entry->getOperand(1)->stripPointerCasts()))
      ByPriority.emplace(
          cast<ConstantInt>(Entry->getOperand(0))->getZExtValue(), F);
  }
  return SmallVector<Function *>(make_second_range(ByPriority));
}

static void expandVariadics(Module &M) {
  if (none_of(M,
              [](Function &F) { return F.isVarArg() && !F.isDeclaration(); }))
    return;
  ModuleAnalysisManager Unused;
  ExpandVariadicsPass(ExpandVariadicsMode::Lowering).run(M, Unused);
}

/// Remove all that only means something to a GPU's linker.
static void removeLinkerData(Module &M) {
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases())) {
    Alias.replaceAllUsesWith(Alias.getAliasee());
    Alias.eraseFromParent();
  }
  for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
    if (Variable.hasAppendingLinkage())
      Variable.eraseFromParent();
  for (GlobalObject &Object : M.global_objects())
    Object.setComdat(nullptr);
  M.setModuleInlineAsm("");
}

static void makeHostFunction(Function &F) {
  F.setCallingConv(CallingConv::C);
  F.setSection("");
  F.setLinkage(F.hasLocalLinkage() ? GlobalValue::InternalLinkage
                                   : GlobalValue::ExternalLinkage);
  F.setVisibility(GlobalValue::DefaultVisibility);
  F.setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  F.setDoesNotThrow();
  // A large frame must not step over the page that guards the stack.
  F.addFnAttr("probe-stack", "inline-asm");
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      Call->setCallingConv(CallingConv::C);
}

void Image::describeKernels(Module &M, ArrayRef<Function *> Kernels) {
  const auto SharedSizes = getStaticSharedSizes(M);
  const auto Printers = findPrinters(M);
  for (const Function *F : Kernels) {
    Kernel &Description = Entries[F->getName()];
    Description.NumParameters = F->arg_size();
    if (const MDNode *Id = F->getMetadata("llvm.amdgcn.lds.kernel.id"))
      Description.Id =
          mdconst::extract<ConstantInt>(Id->getOperand(0))->getZExtValue();
    Description.MaxThreads = getMaxThreads(*F);
    Description.StaticSharedSize = SharedSizes.lookup(F);
    Description.IsFromPTX = F->hasFnAttribute(FromPTXAttribute);
    Description.MayPrint = Printers.contains(F);
  }
}

/// Add a KernelEntry that calls \p F. Each argument fills one pointer.
static void addEntry(Function &F) {
  IRBuilder<> B(F.getContext());
  Function *Entry = Function::Create(
      FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
      GlobalValue::ExternalLinkage, EntryPrefix + F.getName(), F.getParent());
  B.SetInsertPoint(BasicBlock::Create(F.getContext(), "", Entry));
  SmallVector<Value *> Arguments;
  for (const Argument &Parameter : F.args())
    Arguments.push_back(
        B.CreateLoad(Parameter.getType(),
                     B.CreateConstGEP1_32(B.getPtrTy(), Entry->getArg(0),
                                          Parameter.getArgNo())));
  B.CreateCall(&F, Arguments);
  B.CreateRetVoid();
}

Error Image::lower(Module &M, const GPUKind &Kind, const Options &Settings) {
  expandVariadics(M);
  if (!Kind.IsAMDGPU)
    ptx::expandInlineAssembly(M);
  SmallVector<Function *> Kernels;
  for (Function &F : M)
    if (!F.isDeclaration() && F.hasFnAttribute("kernel"))
      Kernels.push_back(&F);
  for (Function *F : getStructors(M, "llvm.global_ctors"))
    Constructors.push_back(Kernels.emplace_back(F)->getName().str());
  for (Function *F : reverse(getStructors(M, "llvm.global_dtors")))
    Destructors.push_back(Kernels.emplace_back(F)->getName().str());

  removeLinkerData(M);
  describeKernels(M, Kernels);
  const bool Counts = !Settings.StatisticsFile.empty();
  if (Counts)
    countInstructions(M);
  std::optional<DebugInfoKeeper> DebugInfo;
  if (Settings.IsDebugged && !M.debug_compile_units().empty())
    DebugInfo.emplace(M);
  if (Error Err = Variables.extractFrom(M))
    return Err;
  expandMemoryIntrinsics(M);
  if (Settings.Check)
    for_each(M, promoteVariables);
  fixLayout(M);
  if (Counts)
    addCounters(M);
  if (Settings.Check)
    instrument(M);
  lowerOperations(M, Kind);
  guardAccesses(M, Kind);

  if (!DebugInfo)
    StripDebugInfo(M);
  for (NamedMDNode &Node : make_early_inc_range(M.named_metadata()))
    if (Node.getName() != "llvm.dbg.cu")
      Node.eraseFromParent();
  const SmallVector<Function *> Functions(make_pointer_range(M));
  for (const StringRef Name : Entries.keys())
    addEntry(*M.getFunction(Name));
  for (Function *F : Functions) {
    if (F->isIntrinsic())
      continue;
    makeHostFunction(*F);
    F->setName((FunctionPrefix + F->getName()).str());
  }
  if (DebugInfo)
    DebugInfo->adapt(M, Variables.getVariables());
  M.setDataLayout(JIT->getDataLayout());
  M.setTargetTriple(JIT->getTargetTriple().str());
  return Error::success();
}

Error Image::applyFixups() {
  for (const Globals::Fixup &Fixup : Variables.getFixups()) {
    auto Address = JIT->lookup((FunctionPrefix + Fixup.Function).str());
    if (!Address)
      return Address.takeError();
    const uint64_t Value = Address->getValue();
    std::memcpy(Fixup.Address, &Value, sizeof(Value));
  }
  return Error::success();
}

static Error verify(const Module &M, const Twine &Failure) {
  std::string Problems;
  raw_string_ostream OS(Problems);
  bool HasBrokenDebugInfo = false;
  if (verifyModule(M, &OS, &HasBrokenDebugInfo))
    return createStringError(Failure + ": " + Problems);
  return Error::success();
}

/// The variables of libomptarget's JIT can replace the module, and save it.
static Expected<std::unique_ptr<Module>> readModule(MemoryBufferRef Bitcode,
                                                    const Options &Settings,
                                                    LLVMContext &Context) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> M =
      Settings.ReplacementModule.empty()
          ? parseIR(Bitcode, Problem, Context)
          : parseIRFile(Settings.ReplacementModule, Problem, Context);
  if (!M)
    return createStringError(Problem.getFilename() + ": " +
                             Problem.getMessage());
  for (const std::string &Path : Settings.ModuleCopies)
    if (Error Err = writeToOutput(Path, [&](raw_ostream &OS) {
          OS << *M;
          return Error::success();
        }))
      return Err;
  return M;
}

static void removeDeadCode(Module &M) {
  ModuleAnalysisManager NoAnalyses;
  GlobalDCEPass().run(M, NoAnalyses);
}

Expected<std::unique_ptr<Module>>
omp::target::vgpu::readBitcode(MemoryBufferRef Bitcode, const Options &Settings,
                               LLVMContext &Context) {
  std::unique_ptr<Module> M;
  if (Error Err = readModule(Bitcode, Settings, Context).moveInto(M))
    return Err;
  if (Error Err = verify(*M, "the device code is not valid IR"))
    return Err;
  if (!Settings.RunsPTX || !Triple(M->getTargetTriple()).isNVPTX())
    return M;
  removeDeadCode(*M);
  return ptx::compileAndRead(*M, Settings.BackEndLevel);
}

Image::Image(MemoryMap *CheckedMemory) : Variables(CheckedMemory) {}
Image::~Image() = default;

Expected<std::unique_ptr<Image>> Image::load(Reader Read, const GPUKind &Kind,
                                             const Options &Settings,
                                             MemoryMap *CheckedMemory) {
  std::unique_ptr<Image> Result(new Image(CheckedMemory));
  if (Error Err = createJIT(Settings).moveInto(Result->JIT))
    return Err;
  auto Context = std::make_unique<LLVMContext>();
  std::unique_ptr<Module> M;
  if (Error Err = Read(*Context).moveInto(M))
    return Err;
  // At -O0, nearly all of a module is DeviceRTL that no kernel calls.
  removeDeadCode(*M);
  if (Error Err = Result->lower(*M, Kind, Settings))
    return Err;
  if (Error Err = verify(*M, "the virtual GPU failed to translate the code"))
    return Err;
  if (Error Err = Result->JIT->addIRModule({std::move(M), std::move(Context)}))
    return Err;
  if (Error Err = Result->applyFixups())
    return Err;
  return Result;
}

Expected<Kernel> Image::findKernel(StringRef Name) const {
  const auto Found = Entries.find(Name);
  if (Found == Entries.end())
    return createStringError("the device code has no kernel '" + Name + "'");
  auto Address = JIT->lookup((EntryPrefix + Name).str());
  if (!Address)
    return Address.takeError();
  Kernel Result = Found->second;
  Result.Entry = Address->toPtr<KernelEntry>();
  return Result;
}
