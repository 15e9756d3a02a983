//===- Image.h - A GPU's IR, compiled for the host --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_IMAGE_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_IMAGE_H

#include "Options.h"
#include "lower/Globals.h"
#include "machine/Launch.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace llvm::omp::target::vgpu {

/// The GPU that \p Bitcode is for, if it is for one.
Expected<std::optional<GPUKind>> identifyGPU(StringRef Bitcode);

/// The module that the machine is to run for \p Bitcode: that itself, or the
/// PTX that the back end makes of it.
Expected<std::unique_ptr<Module>> readBitcode(MemoryBufferRef Bitcode,
                                              const Options &Settings,
                                              LLVMContext &Context);

class Image {
public:
  using Reader = function_ref<Expected<std::unique_ptr<Module>>(LLVMContext &)>;

  /// With \p CheckedMemory, the code is instrumented for the checker.
  static Expected<std::unique_ptr<Image>> load(Reader Read, const GPUKind &Kind,
                                               const Options &Settings,
                                               MemoryMap *CheckedMemory);
  ~Image();

  Expected<Kernel> findKernel(StringRef Name) const;
  const Globals &getGlobals() const { return Variables; }

  /// Kernels for one thread, in the order in which they must run.
  ArrayRef<std::string> getConstructors() const { return Constructors; }
  ArrayRef<std::string> getDestructors() const { return Destructors; }

private:
  explicit Image(MemoryMap *CheckedMemory);
  Error lower(Module &M, const GPUKind &Kind, const Options &Settings);
  void describeKernels(Module &M, ArrayRef<Function *> Kernels);
  Error applyFixups();

  std::unique_ptr<orc::LLJIT> JIT;
  Globals Variables;
  StringMap<Kernel> Entries;
  std::vector<std::string> Constructors;
  std::vector<std::string> Destructors;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_IMAGE_H
