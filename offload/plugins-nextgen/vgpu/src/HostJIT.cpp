//===- HostJIT.cpp - The compiler for lowered code ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostJIT.h"

#include "llvm/ExecutionEngine/JITEventListener.h"
#include "llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/SectionMemoryManager.h"
#include "llvm/Support/TargetSelect.h"

#include <mutex>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// The x86 back end calls this as __truncsfbf2 to round to bfloat, and libgcc
/// 12 lacks it. The result is declared as float because the caller expects it
/// in the low bits of an SSE register.
static float truncateToBFloat(float X) {
  APFloat Value(X);
  bool IsInexact = false;
  Value.convert(APFloat::BFloat(), APFloat::rmNearestTiesToEven, &IsInexact);
  return bit_cast<float>(
      static_cast<uint32_t>(Value.bitcastToAPInt().getZExtValue()));
}

static Expected<std::unique_ptr<orc::ObjectLayer>>
createDebuggedLinker(orc::ExecutionSession &Session, const Triple &) {
  auto Linker = std::make_unique<orc::RTDyldObjectLinkingLayer>(
      Session, [] { return std::make_unique<SectionMemoryManager>(); });
  Linker->registerJITEventListener(
      *JITEventListener::createGDBRegistrationListener());
  Linker->setProcessAllSections(true);
  return Linker;
}

Expected<std::unique_ptr<orc::LLJIT>>
omp::target::vgpu::createJIT(const Options &Settings) {
  static std::once_flag Initialized;
  std::call_once(Initialized, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
  });
  auto Host = orc::JITTargetMachineBuilder::detectHost();
  if (!Host)
    return Host.takeError();
  // Instrumented code is large and spends its time in the checker's hooks, so
  // optimizing it would cost more than it saves.
  Host->setCodeGenOptLevel(Settings.Check || Settings.IsDebugged
                               ? CodeGenOptLevel::None
                               : CodeGenOptLevel::Less);
  orc::LLJITBuilder Builder;
  if (Settings.IsDebugged)
    Builder.setObjectLinkingLayerCreator(createDebuggedLinker);
  auto JIT = Builder.setJITTargetMachineBuilder(std::move(*Host))
                 .setPlatformSetUp(orc::setUpInactivePlatform)
                 .create();
  if (!JIT)
    return JIT;
  if (Error Err = (*JIT)->getMainJITDylib().define(
          orc::absoluteSymbols({{(*JIT)->mangleAndIntern("__truncsfbf2"),
                                 {orc::ExecutorAddr::fromPtr(truncateToBFloat),
                                  JITSymbolFlags::Exported}}})))
    return Err;
  return JIT;
}
