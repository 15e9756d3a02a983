//===- Driver.cpp - A CUDA driver on the virtual GPU ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A stand-in for libcuda, to test the CUDA plugin from image to result. It has
// one GPU, which runs the PTX that ptxas was given for the image.
//
// MOCK_SM is the GPU's number, 90 by default. With MOCK_SUMMARY, it prints at
// the end how often a thread slept, and what was never freed. With MOCK_IDLE,
// launches and waits do nothing, which leaves the host's own time. The virtual
// GPU's own variables apply, though LIBOMPTARGET_VGPU must stay off.
//
// The numbers are those of cuda.h. What waits, and what flushes printf, is as
// in "API synchronization behavior" of the driver's manual and in "Formatted
// Output" of the CUDA C++ Programming Guide.
//
//===----------------------------------------------------------------------===//

#include "Cubin.h"
#include "Device.h"
#include "Streams.h"
#include "machine/Limits.h"
#include "ptx/Reader.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SaveAndRestore.h"

#include <list>

using namespace llvm;
using namespace llvm::omp::target::vgpu;
using namespace llvm::omp::target::vgpu::mock;

namespace {

enum Status : uint32_t {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  InvalidImage = 200,
  InvalidContext = 201,
  NotFound = 500,
  NotReady = 600,
  LaunchFailed = 719,
  NotSupported = 801,
};

struct LoadedKernel {
  const Image *Owner;
  std::string Name;
  Kernel Code;
};

struct Context {
  const Options Settings =
      ExitOnError("mock CUDA: ")(Options::forEnabledDevice());
  MemoryMap Memory;
  const Suppressions Ignored =
      ExitOnError("mock CUDA: ")(Suppressions::read(Settings.SuppressionsFile));
  Device GPU{Settings, GPUKind(), Memory, Ignored};

  /// Held during each call, and so while kernels run.
  std::mutex Mutex;
  std::list<Stream> Streams;
  std::list<LoadedKernel> Kernels;
  DenseSet<void *> Allocations;
  std::string Printed;
  /// After a kernel has failed, every call does.
  Status Failure = Success;
  unsigned NumSleeps = 0;

  void flush() {
    std::fwrite(Printed.data(), 1, Printed.size(), stdout);
    Printed.clear();
  }

  void drain() {
    for (Stream &S : Streams)
      S.drain();
  }
};

} // namespace

/// Never freed, since libomptarget still makes calls while the program exits.
static Context &getContext() {
  static Context &Only = *new Context;
  return Only;
}

static const bool IsIdle = sys::Process::GetEnv("MOCK_IDLE").has_value();

static thread_local Context *Current = nullptr;

/// Make a call that needs the calling thread to have a context.
static Status inContext(function_ref<Status(Context &)> Call) {
  if (!Current)
    return InvalidContext;
  const std::lock_guard<std::mutex> Lock(Current->Mutex);
  const Status Result = Call(*Current);
  return Current->Failure ? Current->Failure : Result;
}

/// Make a call that takes its context from a stream or an event.
static Status inAnyContext(function_ref<Status(Context &)> Call) {
  const SaveAndRestore Own(Current, &getContext());
  return inContext(Call);
}

static Status report(Error Err, Status Code) {
  logAllUnhandledErrors(std::move(Err), errs(), "mock CUDA: ");
  return Code;
}

static Status allocate(void **Address, size_t Size, Place Where) {
  return inContext([&](Context &C) {
    *Address = C.GPU.allocate(Size, Where);
    if (!*Address)
      return OutOfMemory;
    C.Allocations.insert(*Address);
    return Success;
  });
}

/// A copy from pageable memory takes the bytes at once, and one to pageable
/// memory is complete when it returns. Any other waits its turn.
static Status copy(void *To, const void *From, size_t Size, Stream &S,
                   const void *OnHost) {
  return inContext([&](Context &C) {
    C.GPU.countCopy();
    const bool IsPageable = OnHost && !C.GPU.isHostMemory(OnHost);
    if (IsPageable && OnHost == From)
      S.enqueue(
          [&C, To, Bytes = std::string(static_cast<const char *>(From), Size)] {
            C.GPU.copy(To, Bytes.data(), Bytes.size());
          });
    else
      S.enqueue([=, &C] { C.GPU.copy(To, From, Size); });
    if (IsPageable && OnHost == To)
      S.drain();
    return Success;
  });
}

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

Status cuGetErrorString(Status Code, const char **Text) {
  *Text = Code == InvalidContext ? "no current context" : "mock error";
  return Success;
}

Status cuInit(unsigned) { return Success; }
Status cuDeviceGetCount(int *Count) { return *Count = 1, Success; }
Status cuDeviceGet(int *Device, int Ordinal) {
  return *Device = Ordinal, Success;
}

Status cuDeviceGetAttribute(int *Value, int Attribute, int) {
  const int SM = std::stoi(sys::Process::GetEnv("MOCK_SM").value_or("90"));
  const std::map<int, int> Values = {
      {/*MAX_BLOCK_DIM_X*/ 2, MaxTeamSize},
      {/*MAX_GRID_DIM_X*/ 5, INT32_MAX},
      {/*WARP_SIZE*/ 10, 32},
      {/*MULTIPROCESSOR_COUNT*/ 16, getContext().GPU.getNumProcessors()},
      {/*MAX_THREADS_PER_MULTIPROCESSOR*/ 39, 2048},
      {/*COMPUTE_CAPABILITY_MAJOR*/ 75, SM / 10},
      {/*COMPUTE_CAPABILITY_MINOR*/ 76, SM % 10}};
  const auto Found = Values.find(Attribute);
  return Found == Values.end() ? NotSupported
                               : (*Value = Found->second, Success);
}

Status cuDevicePrimaryCtxGetState(int, unsigned *Flags, int *IsActive) {
  return *Flags = 0, *IsActive = 0, Success;
}
Status cuDevicePrimaryCtxSetFlags_v2(int, unsigned) { return Success; }
Status cuDevicePrimaryCtxRetain(Context **Result, int) {
  return *Result = &getContext(), Success;
}
Status cuCtxSetCurrent(Context *New) { return Current = New, Success; }

Status cuDevicePrimaryCtxRelease_v2(int) {
  return inAnyContext([](Context &C) {
    C.drain();
    C.flush();
    if (sys::Process::GetEnv("MOCK_SUMMARY"))
      std::printf("%u sleeps, %u allocations live\n", C.NumSleeps,
                  C.Allocations.size());
    return Success;
  });
}

constexpr int HeapSizeLimit = 2;

Status cuCtxGetLimit(size_t *Value, int Limit) {
  return inContext([&](Context &C) {
    *Value = Limit == HeapSizeLimit ? C.GPU.HeapSize.load() : Arena::StackSize;
    return Success;
  });
}

Status cuCtxSetLimit(int Limit, size_t Value) {
  return inContext([&](Context &C) {
    if (Limit != HeapSizeLimit)
      return Value <= Arena::StackSize ? Success : InvalidValue;
    C.GPU.HeapSize = Value;
    return Success;
  });
}

// Memory.

Status cuMemAlloc_v2(void **Address, size_t Size) {
  return allocate(Address, Size, Place::Device);
}
Status cuMemAllocHost_v2(void **Address, size_t Size) {
  return allocate(Address, Size, Place::Pinned);
}
Status cuMemAllocManaged(void **Address, size_t Size, unsigned) {
  return allocate(Address, Size, Place::Managed);
}

Status cuMemFree_v2(void *Address) {
  return inContext([&](Context &C) {
    C.drain();
    C.Allocations.erase(Address);
    return C.GPU.free(Address) ? Success : InvalidValue;
  });
}
Status cuMemFreeHost(void *Address) { return cuMemFree_v2(Address); }

Status cuMemcpyHtoDAsync_v2(void *To, const void *From, size_t Size,
                            Stream *S) {
  return copy(To, From, Size, *S, /*OnHost=*/From);
}
Status cuMemcpyDtoHAsync_v2(void *To, const void *From, size_t Size,
                            Stream *S) {
  return copy(To, From, Size, *S, /*OnHost=*/To);
}
Status cuMemcpyDtoDAsync_v2(void *To, const void *From, size_t Size,
                            Stream *S) {
  return copy(To, From, Size, *S, /*OnHost=*/nullptr);
}

// Streams and events.

Status cuStreamCreate(Stream **Result, unsigned) {
  return inContext(
      [&](Context &C) { return *Result = &C.Streams.emplace_back(), Success; });
}
Status cuStreamDestroy_v2(Stream *) { return Success; }

Status cuStreamWriteValue32_v2(Stream *S, uint32_t *Word, uint32_t Value,
                               unsigned) {
  return inContext([&](Context &C) {
    S->enqueue([=, &C] { C.GPU.copy(Word, &Value, sizeof(Value)); });
    return Success;
  });
}

Status cuStreamQuery(Stream *S) {
  if (IsIdle)
    return Success;
  return inAnyContext(
      [&](Context &) { return S->poll() ? Success : NotReady; });
}

Status cuStreamSynchronize(Stream *S) {
  if (IsIdle)
    return Success;
  return inAnyContext([&](Context &C) {
    C.NumSleeps += !S->isIdle();
    S->drain();
    C.flush();
    return Success;
  });
}

Status cuEventCreate(Event **Result, unsigned) {
  return inContext([&](Context &) { return *Result = new Event, Success; });
}
Status cuEventDestroy(Event *E) { return delete E, Success; }

Status cuEventRecord(Event *E, Stream *S) {
  return inAnyContext(
      [&](Context &) { return *E = {S, S->getEnd()}, Success; });
}

Status cuStreamWaitEvent(Stream *S, Event *E, unsigned) {
  return inAnyContext([&](Context &) {
    S->enqueue([Point = *E] { Point.wait(); });
    return Success;
  });
}

Status cuEventSynchronize(Event *E) {
  return inAnyContext(
      [&](Context &C) { return E->wait(), C.flush(), Success; });
}

// Modules and kernels.

Status cuModuleLoadDataEx(Image **Result, const char *Cubin, unsigned, void *,
                          void *) {
  return inContext([&](Context &C) {
    C.flush();
    auto Units = findPTX(Cubin);
    if (!Units)
      return report(Units.takeError(), InvalidImage);
    auto Code =
        C.GPU.load([&](LLVMContext &IR) { return ptx::read(*Units, IR); });
    if (!Code)
      return report(Code.takeError(), InvalidImage);
    *Result = &*Code;
    return Success;
  });
}

Status cuModuleUnload(Image *) {
  return inContext([](Context &C) { return C.drain(), C.flush(), Success; });
}

Status cuModuleGetGlobal_v2(void **Address, size_t *Size, Image *Code,
                            const char *Name) {
  const auto Found = Code->getGlobals().find(Name);
  if (!Found)
    return NotFound;
  *Address = Found->data();
  *Size = Found->size();
  return Success;
}

Status cuModuleGetFunction(LoadedKernel **Result, Image *Code,
                           const char *Name) {
  return inAnyContext([&](Context &C) {
    auto Found = Code->findKernel(Name);
    if (!Found)
      return report(Found.takeError(), NotFound);
    *Result = &C.Kernels.emplace_back(LoadedKernel{Code, Name, *Found});
    return Success;
  });
}

Status cuFuncGetAttribute(unsigned *Value, int Attribute, LoadedKernel *K) {
  constexpr int MaxThreadsPerBlock = 0;
  *Value = K->Code.MaxThreads;
  return Attribute == MaxThreadsPerBlock ? Success : NotSupported;
}

Status cuOccupancyMaxActiveBlocksPerMultiprocessor(unsigned *Blocks,
                                                   LoadedKernel *, int Threads,
                                                   size_t) {
  return inContext([&](Context &C) {
    *Blocks = C.GPU.getResidentTeams(Threads) / C.GPU.getNumProcessors();
    return Success;
  });
}

/// The plugin packs its arguments, each of eight bytes, in one buffer.
/// \p Extra is {BUFFER_POINTER, that, BUFFER_SIZE, &its size, END}.
Status cuLaunchKernel(LoadedKernel *K, unsigned TeamsX, unsigned TeamsY,
                      unsigned TeamsZ, unsigned ThreadsX, unsigned ThreadsY,
                      unsigned ThreadsZ, unsigned SharedSize, Stream *S,
                      void **Separate, void **Extra) {
  if (IsIdle)
    return Success;
  return inContext([&](Context &C) {
    C.flush();
    const size_t Count = K->Code.NumParameters;
    if (Separate || *static_cast<size_t *>(Extra[3]) != Count * sizeof(void *))
      return InvalidValue;
    Launch Request;
    Request.Name = K->Name;
    Request.Code = K->Code;
    Request.Teams = {TeamsX, TeamsY, TeamsZ};
    Request.Threads = {ThreadsX, ThreadsY, ThreadsZ};
    Request.SharedSize = SharedSize;
    Request.Printed = &C.Printed;
    if (Error Err = checkLimits(Request))
      return report(std::move(Err), InvalidValue);
    S->enqueue(
        [&C, K, Request,
         Arguments =
             ArrayRef(static_cast<void **>(Extra[1]), Count).vec()]() mutable {
          Request.Arguments = Arguments.data();
          if (Error Err = C.Failure ? Error::success()
                                    : C.GPU.runAndRecord(*K->Owner, Request))
            C.Failure = report(std::move(Err), LaunchFailed);
        });
    return Success;
  });
}

// The plugin uses no driver that lacks one of these.
#define UNSUPPORTED(Name)                                                      \
  Status Name() { return NotSupported; }
UNSUPPORTED(cuCtxEnablePeerAccess)
UNSUPPORTED(cuCtxGetDevice)
UNSUPPORTED(cuDeviceCanAccessPeer)
UNSUPPORTED(cuDeviceGetName)
UNSUPPORTED(cuDeviceTotalMem_v2)
UNSUPPORTED(cuDriverGetVersion)
UNSUPPORTED(cuMemAddressFree)
UNSUPPORTED(cuMemAddressReserve)
UNSUPPORTED(cuMemAllocAsync)
UNSUPPORTED(cuMemCreate)
UNSUPPORTED(cuMemFreeAsync)
UNSUPPORTED(cuMemGetAllocationGranularity)
UNSUPPORTED(cuMemGetInfo_v2)
UNSUPPORTED(cuMemMap)
UNSUPPORTED(cuMemRelease)
UNSUPPORTED(cuMemSetAccess)
UNSUPPORTED(cuMemUnmap)
UNSUPPORTED(cuMemcpyDtoH_v2)
UNSUPPORTED(cuMemcpyHtoD_v2)
UNSUPPORTED(cuMemcpyPeerAsync)
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
