//===- Library.cpp - The virtual GPU, as its plugin sees it ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Library.h"
#include "Device.h"

using namespace llvm;
using namespace llvm::omp::target;
using namespace llvm::omp::target::vgpu;

namespace {

class PluggedDevice final : public DeviceInterface {
public:
  PluggedDevice(const Options &Settings, const GPUKind &Kind, MemoryMap &Memory,
                const Suppressions &Ignored)
      : Settings(Settings), Memory(Memory),
        GPU(Settings, Kind, Memory, Ignored) {}

  uint64_t getResidentTeams(uint32_t NumThreads) const override {
    return GPU.getResidentTeams(NumThreads);
  }
  unsigned getNumProcessors() const override { return GPU.getNumProcessors(); }
  uint64_t getHeapSize() const override { return GPU.HeapSize; }
  void setHeapSize(uint64_t Size) override { GPU.HeapSize = Size; }

  void *allocate(uint64_t Size, Place Where) override {
    return GPU.allocate(Size, Where);
  }
  bool free(void *Address) override { return GPU.free(Address).has_value(); }

  void copy(void *To, const void *From, uint64_t Size) override {
    GPU.countCopy();
    GPU.copy(To, From, Size);
  }

  void pin(void *Address, uint64_t Size) override {
    if (Settings.Check)
      Memory.add(
          {static_cast<char *>(Address), Size, /*Margin=*/0, Origin::Pinned});
  }

  void unpin(void *Address) override {
    if (Settings.Check)
      Memory.remove(static_cast<char *>(Address), Origin::Pinned);
  }

  void name(void *Address, StringRef Name, StringRef Declaration) override {
    Memory.name(static_cast<char *>(Address), Name, Declaration);
  }

  Outcome<const Image *> load(StringRef Bitcode) override {
    auto Code = GPU.load([&](LLVMContext &Context) {
      return readBitcode({Bitcode, "Image"}, Settings, Context);
    });
    if (!Code)
      return Code.takeError();
    return &*Code;
  }

  Outcome<Kernel> findKernel(const Image &Code, StringRef Name) override {
    return Code.findKernel(Name);
  }

  std::optional<MutableArrayRef<char>> findVariable(const Image &Code,
                                                    StringRef Name) override {
    return Code.getGlobals().find(Name);
  }

  Outcome<> runConstructors(const Image &Code) override {
    return runEach(Code, Code.getConstructors());
  }

  Outcome<> runDestructors(const Image &Code) override {
    return runEach(Code, Code.getDestructors());
  }

  Outcome<> launch(const Image &Code, const Launch &Request) override {
    return GPU.runAndRecord(Code, Request);
  }

private:
  Error runEach(const Image &Code, ArrayRef<std::string> Names) {
    for (const std::string &Name : Names) {
      Launch Request;
      Request.Name = Name;
      if (Error Err = Code.findKernel(Name).moveInto(Request.Code))
        return Err;
      if (Error Err = GPU.run(Code, Request).takeError())
        return Err;
    }
    return Error::success();
  }

  const Options &Settings;
  MemoryMap &Memory;
  Device GPU;
};

class System final : public SystemInterface {
public:
  System(const Options &Settings, Suppressions Ignored)
      : Settings(Settings), Ignored(std::move(Ignored)) {}

  Outcome<std::optional<GPUKind>> identifyGPU(StringRef Bitcode) override {
    return vgpu::identifyGPU(Bitcode);
  }

  std::unique_ptr<DeviceInterface> createDevice(const GPUKind &Kind) override {
    return std::make_unique<PluggedDevice>(Settings, Kind, Memory, Ignored);
  }

  void requireUnifiedMemory() override { Memory.IsUnified = true; }

private:
  const Options &Settings;
  const Suppressions Ignored;
  MemoryMap Memory;
};

} // namespace

static Outcome<std::unique_ptr<SystemInterface>>
createSystem(const Options &Settings) {
  auto Ignored = Suppressions::read(Settings.SuppressionsFile);
  if (!Ignored)
    return Ignored.takeError();
  return std::unique_ptr<SystemInterface>(
      new System(Settings, std::move(*Ignored)));
}

extern "C"
    [[gnu::visibility("default")]] const LibraryInterface OffloadVirtualGPU = {
        createSystem};
