//===- rtl.cpp - The virtual GPU plugin -----------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Devices that run NVPTX and AMDGPU LLVM IR on the host. They exist only under
// LIBOMPTARGET_VGPU=1, and are then the only ones. Their memory is apart from
// the host's, and every operation is complete when its call returns.
//
//===----------------------------------------------------------------------===//

#include "Library.h"
#include "machine/Arena.h"

#include "GlobalHandler.h"
#include "PluginInterface.h"

#include "llvm/BinaryFormat/ELF.h"

#include <cstdlib>
#include <cstring>

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::target;
using namespace llvm::omp::target::plugin;

namespace {

struct VGPUImageTy final : DeviceImageTy {
  VGPUImageTy(int32_t Id, GenericDeviceTy &Device,
              const __tgt_device_image *Bitcode)
      : DeviceImageTy(Id, Device, Bitcode) {}

  static const vgpu::Image &of(DeviceImageTy &Image) {
    return *static_cast<VGPUImageTy &>(Image).Code;
  }

  const vgpu::Image *Code = nullptr;
};

class VGPUDeviceTy final : public GenericDeviceTy {
public:
  VGPUDeviceTy(GenericPluginTy &Plugin, int32_t DeviceId, int32_t NumDevices,
               const vgpu::Options &Options, const vgpu::GPUKind &Kind,
               vgpu::SystemInterface &System)
      : GenericDeviceTy(Plugin, DeviceId, NumDevices, getGridValues(Kind)),
        Options(Options), Kind(Kind), GPU(System.createDevice(Kind)) {
    // The AMDGPU plugin's default. That of the CUDA plugin is a fixed number.
    if (Kind.IsAMDGPU)
      GridValues.GV_Default_Num_Teams = 4 * GPU->getNumProcessors();
  }

  static vgpu::DeviceInterface &of(GenericDeviceTy &Device) {
    return *static_cast<VGPUDeviceTy &>(Device).GPU;
  }

  static bool isAMDGPU(GenericDeviceTy &Device) {
    return static_cast<VGPUDeviceTy &>(Device).Kind.IsAMDGPU;
  }

  /// Mark an operation as queued, though it is already complete. libomptarget
  /// synchronizes only an AsyncInfo that has a queue, and only then releases a
  /// launch's scratch memory.
  Error complete(AsyncInfoWrapperTy &AsyncInfo) {
    if (!AsyncInfo.hasQueue())
      AsyncInfo.setQueueAs<void *>(this);
    return Error::success();
  }

  Error initImpl(GenericPluginTy &) override { return Error::success(); }
  Error deinitImpl() override { return Error::success(); }
  Error setContext() override { return Error::success(); }

  Expected<DeviceImageTy *> loadBinaryImpl(const __tgt_device_image *Bitcode,
                                           int32_t Id) override {
    auto Image = std::make_unique<VGPUImageTy>(Id, *this, Bitcode);
    const StringRef Bytes = Image->getMemoryBuffer().getBuffer();
    if (Error Err = GPU->load(Bytes).take().moveInto(Image->Code))
      return Err;
    return Images.emplace_back(std::move(Image)).get();
  }

  Expected<GenericKernelTy &> constructKernel(const char *Name) override;

  Error callGlobalConstructors(GenericPluginTy &,
                               DeviceImageTy &Image) override {
    return GPU->runConstructors(VGPUImageTy::of(Image)).takeError();
  }

  Error callGlobalDestructors(GenericPluginTy &,
                              DeviceImageTy &Image) override {
    return GPU->runDestructors(VGPUImageTy::of(Image)).takeError();
  }

  void *allocate(size_t Size, void *, TargetAllocTy Where) override {
    using vgpu::Place;
    if (Where == TARGET_ALLOC_HOST)
      return GPU->allocate(Size, Place::Pinned);
    return GPU->allocate(Size, Where == TARGET_ALLOC_SHARED ? Place::Managed
                                                            : Place::Device);
  }

  int free(void *Memory, TargetAllocTy) override {
    return !Memory || GPU->free(Memory) ? OFFLOAD_SUCCESS : OFFLOAD_FAIL;
  }

  /// Under the checker, each allocation must reach the plugin. A pool of
  /// libomptarget's would hide where a block ends and when it is freed.
  bool shouldPoolAllocations() const override { return !Options.Check; }

  void nameMapping(void *Address, map_var_info_t Name) override {
    if (!Options.Check)
      return;
    const SourceInfo Item(Name);
    if (StringRef(Item.getName()) == "unknown")
      return;
    GPU->name(Address, Item.getName(),
              Item.getLine() ? std::string(Item.getFilename()) + ":" +
                                   std::to_string(Item.getLine())
                             : "");
  }

  bool useAutoZeroCopyImpl() override {
    return Kind.IsAMDGPU && Options.ZeroCopy;
  }

  bool supportsGridDimensions() const override { return true; }

  Error dataSubmitImpl(void *To, const void *From, int64_t Size,
                       AsyncInfoWrapperTy &AsyncInfo) override {
    return copy(To, From, Size, AsyncInfo);
  }

  Error dataRetrieveImpl(void *To, const void *From, int64_t Size,
                         AsyncInfoWrapperTy &AsyncInfo) override {
    return copy(To, From, Size, AsyncInfo);
  }

  Error dataExchangeImpl(const void *From, GenericDeviceTy &, void *To,
                         int64_t Size, AsyncInfoWrapperTy &AsyncInfo) override {
    return copy(To, From, Size, AsyncInfo);
  }

  Expected<void *> dataLockImpl(void *Host, int64_t Size) override {
    GPU->pin(Host, Size);
    return Host;
  }

  Error dataUnlockImpl(void *Host) override {
    GPU->unpin(Host);
    return Error::success();
  }

  Expected<bool> isPinnedPtrImpl(void *, void *&, void *&,
                                 size_t &) const override {
    return false;
  }

  Error synchronizeImpl(__tgt_async_info &AsyncInfo) override {
    AsyncInfo.Queue = nullptr;
    return Error::success();
  }

  Error queryAsyncImpl(__tgt_async_info &AsyncInfo) override {
    return synchronizeImpl(AsyncInfo);
  }

  Error initAsyncInfoImpl(AsyncInfoWrapperTy &AsyncInfo) override {
    return complete(AsyncInfo);
  }

  Error initDeviceInfoImpl(__tgt_device_info *Info) override {
    Info->Context = &Plugin;
    Info->Device = this;
    return Error::success();
  }

  Error createEventImpl(void **Event) override {
    *Event = nullptr;
    return Error::success();
  }
  Error destroyEventImpl(void *) override { return Error::success(); }
  Error recordEventImpl(void *, AsyncInfoWrapperTy &) override {
    return Error::success();
  }
  Error waitEventImpl(void *, AsyncInfoWrapperTy &) override {
    return Error::success();
  }
  Error syncEventImpl(void *) override { return Error::success(); }

  std::string getComputeUnitKind() const override {
    return Kind.IsAMDGPU ? "virtual amdgcn" : "virtual nvptx";
  }

  Error obtainInfoImpl(InfoQueueTy &Info) override {
    Info.add("Device Name", getComputeUnitKind());
    Info.add("Warp Size", Kind.WarpSize);
    Info.add("Resident Teams", vgpu::Arena::MaxTeams);
    return Error::success();
  }

  uint64_t getClockFrequency() const override { return std::nano::den; }
  uint64_t getHardwareParallelism() const override {
    return vgpu::Arena::MaxThreads / Kind.WarpSize;
  }

  Error getDeviceStackSize(uint64_t &Size) override {
    Size = vgpu::Arena::StackSize;
    return Error::success();
  }

private:
  static GV getGridValues(const vgpu::GPUKind &Kind) {
    GV Values = NVPTXGridValues;
    Values.GV_Max_Teams = std::numeric_limits<int32_t>::max();
    if (Kind.IsAMDGPU) {
      Values = Kind.WarpSize == 32 ? AMDGPUGridValues32 : AMDGPUGridValues64;
      // A dispatch packet counts the grid's threads in 32 bits.
      Values.GV_Max_Teams =
          std::numeric_limits<uint32_t>::max() / Values.GV_Max_WG_Size;
    }
    return Values;
  }

  Error setDeviceStackSize(uint64_t Size) override {
    if (Size <= vgpu::Arena::StackSize)
      return Error::success();
    return createStringError("a stack of the virtual GPU has at most " +
                             Twine(vgpu::Arena::StackSize) + " bytes");
  }

  Error getDeviceHeapSize(uint64_t &Size) override {
    Size = GPU->getHeapSize();
    return Error::success();
  }

  Error setDeviceHeapSize(uint64_t Size) override {
    GPU->setHeapSize(Size);
    return Error::success();
  }

  /// NVPTX gets malloc from its driver.
  bool shouldSetupDeviceMemoryPool() const override { return Kind.IsAMDGPU; }

  Error copy(void *To, const void *From, int64_t Size,
             AsyncInfoWrapperTy &AsyncInfo) {
    GPU->copy(To, From, Size);
    return complete(AsyncInfo);
  }

  const vgpu::Options &Options;
  const vgpu::GPUKind Kind;
  const std::unique_ptr<vgpu::DeviceInterface> GPU;
  SmallVector<std::unique_ptr<VGPUImageTy>> Images;
};

class VGPUKernelTy final : public GenericKernelTy {
public:
  explicit VGPUKernelTy(const char *Name) : GenericKernelTy(Name) {}

  Error initImpl(GenericDeviceTy &Device, DeviceImageTy &Image) override {
    if (Error Err = VGPUDeviceTy::of(Device)
                        .findKernel(VGPUImageTy::of(Image), getName())
                        .take()
                        .moveInto(Code))
      return Err;
    // Only the CUDA plugin asks its driver for the kernel's own limit.
    if (!VGPUDeviceTy::isAMDGPU(Device))
      MaxNumThreads = std::min(MaxNumThreads, Code.MaxThreads);
    return Error::success();
  }

  Error launchImpl(GenericDeviceTy &GenericDevice, uint32_t NumThreads,
                   uint64_t NumBlocks, KernelArgsTy &KernelArgs,
                   KernelLaunchParamsTy Parameters,
                   AsyncInfoWrapperTy &AsyncInfo) const override {
    auto &Device = static_cast<VGPUDeviceTy &>(GenericDevice);
    if (Parameters.Size < Code.NumParameters * sizeof(void *))
      return createStringError("virtual GPU: kernel " + Twine(getName()) +
                               " got too few arguments");
    vgpu::Launch Request;
    Request.Name = getName();
    Request.Code = Code;
    Request.Barriers = getBarrierRule();
    Request.FirstMayRunAlone = KernelEnvironment.Configuration.ExecMode ==
                               OMP_TGT_EXEC_MODE_GENERIC_SPMD;
    Request.Arguments = static_cast<void *const *>(Parameters.Data);
    Request.Teams = getDimensions(NumBlocks, KernelArgs.NumTeams);
    Request.Threads = getDimensions(NumThreads, KernelArgs.ThreadLimit);
    Request.SharedSize =
        std::max(KernelArgs.DynCGroupMem, Device.getDynamicMemorySize());
    if (Error Err = VGPUDeviceTy::of(Device)
                        .launch(VGPUImageTy::of(getImage()), Request)
                        .takeError())
      return Err;
    return Device.complete(AsyncInfo);
  }

  /// Print the launch as the AMDGPU plugin does, without the register counts,
  /// which only machine code has.
  Error printLaunchInfoDetails(GenericDeviceTy &Device,
                               KernelArgsTy &KernelArgs, uint32_t NumThreads,
                               uint64_t NumBlocks) const override {
    if (VGPUDeviceTy::isAMDGPU(Device))
      INFO(OMP_INFOTYPE_PLUGIN_KERNEL, Device.getDeviceId(),
           "#Args: %u Teams x Thrds: %4lux%4u (MaxFlatWorkGroupSize: %u)\n",
           KernelArgs.NumArgs, NumBlocks, NumThreads, Code.MaxThreads);
    return Error::success();
  }

private:
  uint64_t getResidentBlocks(GenericDeviceTy &Device,
                             uint32_t NumThreads) const override {
    return VGPUDeviceTy::of(Device).getResidentTeams(NumThreads);
  }

  /// In a generic kernel the main thread and the workers wait at different
  /// barrier instructions, and unused threads exit early. In a bare kernel the
  /// threads may wait at different instructions too, but all must come.
  vgpu::BarrierRule getBarrierRule() const {
    if (IsBareKernel)
      return vgpu::BarrierRule::AllThreads;
    return KernelEnvironment.Configuration.ExecMode == OMP_TGT_EXEC_MODE_GENERIC
               ? vgpu::BarrierRule::AnyThreads
               : vgpu::BarrierRule::SamePlace;
  }

  vgpu::Kernel Code;
};

Expected<GenericKernelTy &> VGPUDeviceTy::constructKernel(const char *Name) {
  return *new (Plugin.allocate<VGPUKernelTy>()) VGPUKernelTy(Name);
}

/// The base class reads variables from an ELF file. An image is IR here, so
/// they are read from the memory into which they have been loaded.
class VGPUGlobalHandlerTy final : public GenericGlobalHandlerTy {
public:
  bool isSymbolInImage(GenericDeviceTy &Device, DeviceImageTy &Image,
                       StringRef Name) override {
    return VGPUDeviceTy::of(Device)
        .findVariable(VGPUImageTy::of(Image), Name)
        .has_value();
  }

  Error getGlobalMetadataFromDevice(GenericDeviceTy &Device,
                                    DeviceImageTy &Image,
                                    GlobalTy &Global) override {
    const auto Memory = VGPUDeviceTy::of(Device).findVariable(
        VGPUImageTy::of(Image), Global.getName());
    if (!Memory)
      return createStringError("the device code has no variable '" +
                               Global.getName() + "'");
    if (Memory->size() != Global.getSize())
      return createStringError(
          "'" + Global.getName() + "' has " + Twine(Memory->size()) +
          " bytes on the device, " + "not " + Twine(Global.getSize()));
    Global.setPtr(Memory->data());
    return Error::success();
  }

  Error readGlobalFromImage(GenericDeviceTy &Device, DeviceImageTy &Image,
                            const GlobalTy &Host) override {
    GlobalTy Loaded(Host.getName(), Host.getSize());
    if (Error Err = getGlobalMetadataFromDevice(Device, Image, Loaded))
      return Err;
    std::memcpy(Host.getPtr(), Loaded.getPtr(), Host.getSize());
    return Error::success();
  }
};

class VGPUPluginTy final : public GenericPluginTy {
public:
  VGPUPluginTy() : GenericPluginTy(Triple::UnknownArch) {}

  /// Read the options, and load the rest of the virtual GPU if they ask for it.
  Error configure() {
    if (Error Err = vgpu::Options::fromEnvironment().moveInto(Options))
      return Err;
    if (!Options.Enabled)
      return Error::success();
    auto Library = loadLazyLibrary("libomptarget.vgpu.so", "OffloadVirtualGPU");
    if (!Library)
      return Library.takeError();
    return static_cast<const vgpu::LibraryInterface *>(*Library)
        ->Create(Options)
        .take()
        .moveInto(System);
  }

  Expected<int32_t> initImpl() override {
    return Options.Enabled ? Options.NumDevices : 0;
  }
  Error deinitImpl() override { return Error::success(); }

  GenericDeviceTy *createDevice(GenericPluginTy &Plugin, int32_t DeviceId,
                                int32_t NumDevices) override {
    if (Kind && Kind->IsAMDGPU && Options.ZeroCopy)
      requireUnifiedMemory();
    return new VGPUDeviceTy(Plugin, DeviceId, NumDevices, Options,
                            Kind.value_or(vgpu::GPUKind()), *System);
  }

  bool isDataExchangable(int32_t, int32_t) override { return true; }
  void requireUnifiedMemory() override {
    if (System)
      System->requireUnifiedMemory();
  }

  GenericGlobalHandlerTy *createGlobalHandler() override {
    return new VGPUGlobalHandlerTy();
  }

  const char *getName() const override { return GETNAME(TARGET_NAME); }
  Triple::ArchType getTripleArch() const override {
    return Triple::UnknownArch;
  }
  uint16_t getMagicElfBits() const override { return ELF::EM_NONE; }
  Expected<bool> isELFCompatible(uint32_t, StringRef) const override {
    return false;
  }

  /// The program's first GPU image decides what kind of GPU this is.
  Expected<bool> checkBitcodeImage(StringRef Bitcode) const override {
    if (!Options.Enabled)
      return false;
    auto Found = System->identifyGPU(Bitcode).take();
    if (!Found)
      return Found.takeError();
    if (!Kind)
      Kind = *Found;
    return Kind && Kind == *Found;
  }

  bool runsBitcode() const override { return true; }

  const char *getExclusiveUseAdvice() const override {
    if (!Options.Enabled)
      return nullptr;
    return "LIBOMPTARGET_VGPU is set, but the program or one of its libraries "
           "has no LLVM IR for the virtual GPU; compile and link all of them "
           "with -fopenmp-target-jit and the same --offload-arch";
  }

private:
  vgpu::Options Options;
  /// Null unless the virtual GPU is enabled.
  std::unique_ptr<vgpu::SystemInterface> System;
  mutable std::optional<vgpu::GPUKind> Kind;
};

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" GenericPluginTy *createPlugin_vgpu() {
  auto *Plugin = new VGPUPluginTy();
  if (Error Err = Plugin->configure()) {
    errs() << "omptarget error: " << toString(std::move(Err)) << '\n';
    std::_Exit(EXIT_FAILURE);
  }
  return Plugin;
}
