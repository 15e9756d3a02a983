//===- OMPOptSwitches.cpp - Turning off parts of OpenMPOpt ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPOptSwitches.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::omp;

/// In the order of OptSwitch. An option's name is its record's name too.
static cl::opt<bool> Options[] = {
    cl::opt<bool>("openmp-opt-disable", cl::Hidden,
                  cl::desc("Do not run OpenMPOpt")),
    cl::opt<bool>("openmp-opt-disable-internalization", cl::Hidden,
                  cl::desc("Make no internal copies of device functions")),
    cl::opt<bool>("openmp-opt-disable-deglobalization", cl::Hidden,
                  cl::desc("Leave globalized variables to the runtime")),
    cl::opt<bool>("openmp-opt-disable-spmdization", cl::Hidden,
                  cl::desc("Leave generic kernels generic")),
    cl::opt<bool>("openmp-opt-disable-folding", cl::Hidden,
                  cl::desc("Fold no calls of the device runtime")),
    cl::opt<bool>("openmp-opt-disable-state-machine-rewrite", cl::Hidden,
                  cl::desc("Keep the runtime's state machine")),
    cl::opt<bool>("openmp-opt-disable-barrier-elimination", cl::Hidden,
                  cl::desc("Remove no barriers")),
};

static const cl::opt<bool> &getOption(OptSwitch Switch) {
  return Options[to_underlying(Switch)];
}

/// With debug information, a kernel's body is a function of its own.
static SmallVector<Function *> getKernelsAndBodies(Module &M) {
  SmallVector<Function *> Result;
  for (Function &F : M)
    if (F.hasFnAttribute("kernel"))
      Result.push_back(&F);
  if (Function *Init = M.getFunction("__kmpc_target_init"))
    for (User *U : Init->users())
      if (auto *Call = dyn_cast<CallInst>(U))
        Result.push_back(Call->getFunction());
  return Result;
}

void omp::recordOptSwitches(Module &M) {
  const SmallVector<Function *> Kernels = getKernelsAndBodies(M);
  for (const cl::opt<bool> &Option : Options) {
    if (!Option)
      continue;
    if (&Option == &getOption(OptSwitch::SPMDization)) {
      for (Function *Kernel : Kernels)
        Kernel->addFnAttr(Option.ArgStr);
      continue;
    }
    // The device runtime is built without OpenMPOpt, so that programs can be
    // optimized with it.
    if (&Option == &getOption(OptSwitch::All) && Kernels.empty())
      continue;
    M.addModuleFlag(Module::Max, Option.ArgStr, 1);
  }
}

bool omp::isDisabled(OptSwitch Switch, const Module &M) {
  const cl::opt<bool> &Option = getOption(Switch);
  return Option || M.getModuleFlag(Option.ArgStr);
}

bool omp::isDisabled(OptSwitch Switch, const Function &Kernel) {
  return isDisabled(Switch, *Kernel.getParent()) ||
         Kernel.hasFnAttribute(getOption(Switch).ArgStr);
}
