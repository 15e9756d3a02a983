//===- Device.cpp - One virtual GPU ---------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "check/Checker.h"
#include "machine/Limits.h"
#include "machine/Machine.h"
#include "machine/Names.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Threading.h"

#include <cstdlib>
#include <cstring>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// At most this many bytes of a new block are filled with Garbage.
static constexpr uint64_t MaxGarbageSize = 1 << 20;
/// Spare bytes after each block. A GPU hands out memory in large pages, so a
/// kernel that writes a little past a block often gets away with it. Here that
/// write would corrupt the host's heap.
static constexpr uint64_t Slack = 16 << 10;
/// CUDA's malloc aligns to this, so no block of its heap takes less.
static constexpr uint64_t HeapGranule = 16;

// The default heaps are those of the CUDA driver and of the AMDGPU plugin.
Device::Device(const Options &Settings, const GPUKind &Kind, MemoryMap &Memory,
               const Suppressions &Ignored)
    : HeapSize(uint64_t(Kind.IsAMDGPU ? 512 : 8) << 20), Settings(Settings),
      Kind(Kind), Memory(Memory), Ignored(Ignored) {}

Device::~Device() {
  while (!Allocations.empty()) {
    const auto [Address, Block] = *Allocations.begin();
    free(const_cast<char *>(Address), Block.Where == Place::Heap);
  }
}

/// By default as many as an H100 or one die of an MI250X has, so that kernels
/// get the grids that they would get there.
unsigned Device::getNumProcessors() const {
  if (Settings.NumProcessors)
    return Settings.NumProcessors;
  return Kind.IsAMDGPU ? 110 : 132;
}

uint64_t Device::getResidentTeams(uint32_t NumThreads) const {
  const uint64_t NumWarps = divideCeil(NumThreads, Kind.WarpSize);
  return getNumProcessors() * (Kind.IsAMDGPU
                                   ? 32 / NumWarps
                                   : std::min<uint64_t>(64 / NumWarps, 32));
}

Expected<Image &> Device::load(Image::Reader Read) {
  auto Code =
      Image::load(Read, Kind, Settings, Settings.Check ? &Memory : nullptr);
  if (!Code)
    return createStringError("virtual GPU: " + toString(Code.takeError()));
  const std::lock_guard<std::mutex> Lock(Mutex);
  return *Images.emplace_back(std::move(*Code));
}

std::pair<uint64_t &, uint64_t> Device::getBudget(Place Where) {
  if (Where == Place::Heap)
    return {HeapBytes, HeapSize};
  if (Where == Place::Pinned)
    return {PinnedBytes, UINT64_MAX};
  return {DeviceBytes, Settings.MemorySize.value_or(UINT64_MAX)};
}

static uint64_t getCost(uint64_t Size, Place Where) {
  return Where == Place::Heap ? alignTo(Size, HeapGranule) : Size;
}

void *Device::allocate(uint64_t Size, Place Where) {
  const bool IsInHeap = Where == Place::Heap;
  const std::lock_guard<std::mutex> Lock(Mutex);
  auto [Used, Limit] = getBudget(Where);
  if (!Size || Size > Limit ||
      SaturatingAdd(Used, getCost(Size, Where)) > Limit)
    return nullptr;
  void *Address = nullptr;
  if (Settings.Check)
    Address =
        Memory.allocate(Size, IsInHeap ? Origin::Kernel : Origin::Host,
                        /*TracksWrites=*/IsInHeap || Where == Place::Device);
  else if (IsInHeap)
    Address = std::malloc(Size);
  else if (posix_memalign(&Address, AllocationAlignment,
                          SaturatingAdd(Size, Slack)))
    return nullptr;
  if (!Address)
    return nullptr;
  Used += getCost(Size, Where);
  Allocations[static_cast<char *>(Address)] = {Size, Where};
  NumAllocations += !IsInHeap;
  return std::memset(Address, Garbage, std::min(Size, MaxGarbageSize));
}

std::optional<uint64_t> Device::free(void *Address, bool IsInHeap) {
  const std::lock_guard<std::mutex> Lock(Mutex);
  const auto Found = Allocations.find(static_cast<char *>(Address));
  if (Found == Allocations.end() ||
      (Found->second.Where == Place::Heap) != IsInHeap)
    return std::nullopt;
  const auto [Size, Where] = Found->second;
  Allocations.erase(Found);
  assert(getBudget(Where).first >= getCost(Size, Where) &&
         "more is freed than was allocated");
  getBudget(Where).first -= getCost(Size, Where);
  if (Settings.Check)
    Memory.free(static_cast<char *>(Address),
                IsInHeap ? Origin::Kernel : Origin::Host);
  else
    std::free(Address);
  return Size;
}

void Device::copy(void *To, const void *From, uint64_t Size) {
  if (Settings.Check)
    Memory.copy(static_cast<char *>(To), static_cast<const char *>(From), Size);
  std::memmove(To, From, Size);
}

bool Device::isHostMemory(const void *Address) const {
  const auto *Byte = static_cast<const char *>(Address);
  const std::lock_guard<std::mutex> Lock(Mutex);
  if (auto Found = Allocations.upper_bound(Byte); Found != Allocations.begin())
    if (const auto &[Start, Block] = *--Found; Byte < Start + Block.Size)
      return Block.Where == Place::Pinned || Block.Where == Place::Managed;
  return Memory.IsUnified && none_of(Images, [&](const auto &Code) {
           return Code->getGlobals().contains(Byte);
         });
}

/// Launches from several host threads run side by side, each in its arena.
Expected<std::unique_ptr<Arena>> Device::takeArena() {
  const std::lock_guard<std::mutex> Lock(Mutex);
  if (IdleArenas.empty())
    return Arena::create();
  return IdleArenas.pop_back_val();
}

/// On one core, a launch does the same each time: that is what a seed promises,
/// and what counts, printed lines and a debugger need.
unsigned Device::getNumCores(const Launch &Request) const {
  if (Settings.Seed || !Settings.StatisticsFile.empty() ||
      Settings.IsDebugged || Request.Code.MayPrint)
    return 1;
  return hardware_concurrency().compute_thread_count();
}

Expected<Counts> Device::runIn(Arena &Stacks, const Launch &Request) {
  if (!Settings.Check)
    return Grid(Request, Stacks, getNumCores(Request)).run();
  Grid Whole(Request, Stacks);
  Machine Running(Whole);
  return Checker(Running, Memory, Ignored, FindingLog::ofProcess()).run();
}

Expected<Counts> Device::run(const Image &Code, Launch Request) {
  auto Fail = [&](Error Err) {
    return createStringError("virtual GPU: kernel " +
                             getSourceName(Request.Name) + ": " +
                             toString(std::move(Err)));
  };
  Request.Kind = Kind;
  Request.Owner = this;
  Request.Seed = Settings.Seed;
  Request.IsDebugged = Settings.IsDebugged;
  Request.Variables = Code.getGlobals().getVariables();
  if (Error Err = checkLimits(Request))
    return Fail(std::move(Err));
  Request.SharedSize += Code.getGlobals().getSharedSize();
  if (Request.SharedSize > Arena::SharedSize)
    return Fail(createStringError("the image has too much shared memory"));

  auto Stacks = takeArena();
  if (!Stacks)
    return Stacks.takeError();
  Expected<Counts> Result = runIn(**Stacks, Request);
  const std::lock_guard<std::mutex> Lock(Mutex);
  IdleArenas.push_back(std::move(*Stacks));
  if (!Result)
    return Fail(Result.takeError());
  return Result;
}

Error Device::runAndRecord(const Image &Code, const Launch &Request) {
  Expected<Counts> Totals = run(Code, Request);
  if (!Totals || Settings.StatisticsFile.empty())
    return Totals.takeError();
  std::error_code Failure;
  raw_fd_ostream File(Settings.StatisticsFile, Failure, sys::fs::OF_Append);
  if (!Failure) {
    json::OStream Line(File);
    Line.object([&] {
      Line.attribute("kernel", Request.Name);
      Line.attribute("teams", getVolume(Request.Teams));
      Line.attribute("threads", getVolume(Request.Threads));
      Line.attribute("barriers", Totals->Barriers);
      Line.attribute("shuffles", Totals->Shuffles);
      Line.attribute("atomics", Totals->Atomics);
      Line.attribute("instructions", Totals->Instructions);
      Line.attribute("accesses", Totals->Accesses);
      Line.attribute("bytes", Totals->Bytes);
      Line.attribute("divisions", Totals->Divisions);
      Line.attribute("allocations", NumAllocations.exchange(0));
      Line.attribute("copies", NumCopies.exchange(0));
    });
    File << '\n';
    File.close();
    Failure = File.error();
    File.clear_error();
  }
  return Failure ? createFileError(Settings.StatisticsFile, Failure)
                 : Error::success();
}
