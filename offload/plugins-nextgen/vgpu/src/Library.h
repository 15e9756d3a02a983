//===- Library.h - The virtual GPU, as its plugin sees it -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The plugin, rtl.cpp, is part of libomptarget. All else is in a library that
// loads only under LIBOMPTARGET_VGPU=1: see LazyLibrary.h.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_LIBRARY_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_LIBRARY_H

#include "LazyLibrary.h"
#include "Options.h"
#include "machine/Launch.h"

#include <memory>

namespace llvm::omp::target::vgpu {

class Image;

/// A Device: see there. Its images live as long as it does.
class DeviceInterface {
public:
  virtual ~DeviceInterface() = default;

  virtual uint64_t getResidentTeams(uint32_t NumThreads) const = 0;
  virtual unsigned getNumProcessors() const = 0;
  virtual uint64_t getHeapSize() const = 0;
  virtual void setHeapSize(uint64_t Size) = 0;

  virtual void *allocate(uint64_t Size, Place Where) = 0;
  /// Return false if there is no such block.
  virtual bool free(void *Address) = 0;
  virtual void copy(void *To, const void *From, uint64_t Size) = 0;
  virtual void pin(void *Address, uint64_t Size) = 0;
  virtual void unpin(void *Address) = 0;
  /// See MemoryMap::name.
  virtual void name(void *Address, StringRef Name, StringRef Declaration) = 0;

  virtual Outcome<const Image *> load(StringRef Bitcode) = 0;
  virtual Outcome<Kernel> findKernel(const Image &Code, StringRef Name) = 0;
  virtual std::optional<MutableArrayRef<char>> findVariable(const Image &Code,
                                                            StringRef Name) = 0;
  virtual Outcome<> runConstructors(const Image &Code) = 0;
  virtual Outcome<> runDestructors(const Image &Code) = 0;
  virtual Outcome<> launch(const Image &Code, const Launch &Request) = 0;
};

/// What the devices of a process share.
class SystemInterface {
public:
  virtual ~SystemInterface() = default;

  /// The GPU that \p Bitcode is for, if it is for one.
  virtual Outcome<std::optional<GPUKind>> identifyGPU(StringRef Bitcode) = 0;
  virtual std::unique_ptr<DeviceInterface>
  createDevice(const GPUKind &Kind) = 0;
  virtual void requireUnifiedMemory() = 0;
};

/// The library's one symbol, OffloadVirtualGPU.
struct LibraryInterface {
  /// \p Settings must outlive the result.
  Outcome<std::unique_ptr<SystemInterface>> (*Create)(const Options &Settings);
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_LIBRARY_H
