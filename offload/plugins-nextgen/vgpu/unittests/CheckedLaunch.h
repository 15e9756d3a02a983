//===- CheckedLaunch.h - A C++ lambda as a checked kernel -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The real machine runs the lambda in each thread, and the lambda calls the
// hooks that Instrument.cpp would have put into device code. So these tests
// need no compiler.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_UNITTESTS_CHECKEDLAUNCH_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_UNITTESTS_CHECKEDLAUNCH_H

#include "check/Checker.h"
#include "machine/Operations.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

namespace llvm::omp::target::vgpu {

class CheckedLaunch : public testing::Test, private DeviceMemory {
protected:
  using Body = function_ref<void(unsigned Team, unsigned Thread)>;

  CheckedLaunch() {
    Request.Name = "k";
    Request.Owner = this;
    Request.SharedSize = 64;
    Request.Code.Entry = [](void *const *Arguments) {
      const Machine &M = Machine::get();
      (*static_cast<Body *>(*Arguments))(M.getTeam().Id, M.getThread().Id);
    };
  }

  void TearDown() override {
    for (auto [Address, Size] : HeapBlocks)
      Map.free(Address, Origin::Kernel);
    Map.free(Data, Origin::Host);
  }

  /// Run \p Code in each thread of a grid. Return the checker's findings, and
  /// then the error that ended the launch, if any.
  std::string run(unsigned NumTeams, unsigned NumThreads, Body Code) {
    void *const Argument = &Code;
    Request.Arguments = &Argument;
    Request.Teams = {NumTeams, 1, 1};
    Request.Threads = {NumThreads, 1, 1};
    std::string Text;
    raw_string_ostream OS(Text);
    FindingLog Log(OS);
    Grid Whole(Request, *Stacks);
    Machine M(Whole);
    logAllUnhandledErrors(Checker(M, Map, Ignored, Log).run().takeError(), OS);
    Request.Arguments = nullptr;
    return Text;
  }

  /// The first line of each finding of such a run, without the common words.
  std::string summarize(unsigned NumTeams, unsigned NumThreads, Body Code) {
    std::string Titles;
    const std::string Text = run(NumTeams, NumThreads, Code);
    for (StringRef Line : split(Text, '\n')) {
      Line.consume_front("virtual GPU: ");
      Line.consume_back(" in kernel k");
      if (!Line.empty() && !Line.starts_with(" "))
        Titles += (Titles.empty() ? "" : "; ") + Line.str();
    }
    return Titles;
  }

  static Site line(unsigned Number) {
    return getSite(SourceFrame{"k", "k.c", Number});
  }

  static void read(const char *Address, uint64_t Size = 4, unsigned Line = 1) {
    Hooks::read(Address, Size, /*Element=*/Size, line(Line));
  }

  /// A write that changes the first byte.
  static void write(char *Address, uint64_t Size = 4, unsigned Line = 2) {
    Hooks::write(Address, Size, line(Line));
    ++*Address;
  }

  /// Add \p Amount to a byte atomically, and return what it held before.
  static char addAtomically(char *Address, char Amount, AtomicOrdering Order,
                            Scope Reach = Scope::Device) {
    const uint32_t Actions = Hooks::Reads | (Amount ? Hooks::Writes : 0);
    Hooks::beforeAtomic(Address, 1, Actions, Reach, line(3));
    ops::beforeAtomic(Address, 1);
    const char Before = std::exchange(*Address, *Address + Amount);
    Hooks::afterAtomic(Address, 1, Actions, static_cast<uint32_t>(Order), Reach,
                       line(3));
    return Before;
  }

  /// A barrier that all threads of the team must reach on the same line.
  static void barrier(unsigned Line = 4) {
    Hooks::reach(Line, line(Line));
    ops::alignedBarrier(0);
  }

  static constexpr uint64_t DataSize = 2 * PageSize;

  Launch Request;
  MemoryMap Map;
  Suppressions Ignored;
  /// Global memory, as if the host had mapped it.
  char *const Data = Map.allocate(DataSize, Origin::Host);

private:
  void *allocateInHeap(uint64_t Size) override {
    char *Address = Map.allocate(Size, Origin::Kernel);
    HeapBlocks[Address] = Size;
    return Address;
  }

  std::optional<uint64_t> freeInHeap(void *Address) override {
    const auto Found = HeapBlocks.extract(static_cast<char *>(Address));
    if (!Found)
      return std::nullopt;
    Map.free(Found.key(), Origin::Kernel);
    return Found.mapped();
  }

  bool isHostMemory(const void *) const override { return false; }

  const std::unique_ptr<Arena> Stacks = cantFail(Arena::create());
  std::map<char *, uint64_t> HeapBlocks;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_UNITTESTS_CHECKEDLAUNCH_H
