//===- BoundsTest.cpp - Tests of the check for invalid accesses -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CheckedLaunch.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

class BoundsTest : public CheckedLaunch {
protected:
  static constexpr const char *Stops =
      "invalid access; team 0, thread 0: stopped at an invalid access";

  std::string tryReading(const char *Address, uint64_t Size) {
    return summarize(1, 1, [&](unsigned, unsigned) { read(Address, Size); });
  }
};

TEST_F(BoundsTest, AccessMustLieWhollyInItsBlock) {
  EXPECT_EQ(tryReading(Data, DataSize), "");
  EXPECT_EQ(tryReading(Data - 1, 2), "invalid access");
  EXPECT_EQ(tryReading(Data + DataSize - 1, 2), "invalid access");
}

TEST_F(BoundsTest, ReportNamesTheOffsetAndTheBlock) {
  EXPECT_EQ(run(1, 1,
                [&](unsigned, unsigned) {
                  write(Data);
                  write(Data + DataSize);
                }),
            "virtual GPU: invalid access in kernel k\n"
            "  write of 4 bytes by team 0, thread 0 at k.c:2\n"
            "  the address is at offset 8192 of 8192 bytes that are mapped or "
            "allocated\n");
}

TEST_F(BoundsTest, AccessPastTheMarginEndsTheLaunch) {
  EXPECT_EQ(tryReading(Data, 2 * DataSize + 1), Stops);
}

TEST_F(BoundsTest, HostMemoryIsValidOnlyIfUnified) {
  static const char OnHost[4] = {};
  EXPECT_EQ(tryReading(OnHost, 4), Stops);
  Map.IsUnified = true;
  EXPECT_EQ(tryReading(OnHost, 4), "");
  EXPECT_EQ(tryReading(nullptr, 4), Stops);
}

TEST_F(BoundsTest, SharedMemoryEndsAtTheLaunchSize) {
  auto ReadAt = [&](uint64_t Offset) {
    return summarize(1, 1, [&](unsigned, unsigned) {
      read(ops::getSharedMemory() + Offset, 1);
    });
  };
  EXPECT_EQ(ReadAt(Request.SharedSize - 1), "");
  EXPECT_EQ(ReadAt(Request.SharedSize), Stops);
}

TEST_F(BoundsTest, StackIsPrivate) {
  std::array<const char *, 2> Variables = {};
  auto ReadFrom = [&](unsigned Distance) {
    return summarize(1, 2, [&](unsigned, unsigned Id) {
      const char Own[4] = {};
      Variables[Id] = Own;
      barrier();
      read(Variables[Id ^ Distance]);
    });
  };
  EXPECT_EQ(ReadFrom(0), "");
  EXPECT_EQ(ReadFrom(1), Stops);
}

// The first read puts the block among the ranges that BoundsCheck remembers.
TEST_F(BoundsTest, FreedBlockIsInvalidAtOnce) {
  EXPECT_EQ(run(1, 1,
                [&](unsigned, unsigned) {
                  auto *Address = static_cast<char *>(ops::allocate(16));
                  read(Address, 4, /*Line=*/5);
                  ops::deallocate(Address);
                  read(Address, 4, /*Line=*/6);
                }),
            "virtual GPU: invalid access in kernel k\n"
            "  read of 4 bytes by team 0, thread 0 at k.c:6\n"
            "  the address is at offset 0 of 16 bytes that have been freed\n");
}

TEST_F(BoundsTest, ReadNeedsEachElementWritten) {
  char *Block = Map.allocate(200, Origin::Host, /*TracksWrites=*/true);
  char *Copy = Map.allocate(200, Origin::Host, /*TracksWrites=*/true);
  auto Read = [&](const char *Address, uint64_t Size, uint64_t Element) {
    return summarize(1, 1, [&](unsigned, unsigned) {
      Hooks::read(Address, Size, Element, line(1));
    });
  };
  const std::array<char, 10> OnHost = {};
  Map.copy(Block + 56, OnHost.data(), OnHost.size());
  Map.copy(Copy, Block, 200);
  for (const char *Start : {Block, Copy}) {
    EXPECT_EQ(Read(Start + 56, 16, 8), "");
    EXPECT_EQ(Read(Start + 56, 16, 4), "read of uninitialized memory");
    EXPECT_EQ(Read(Start + 48, 8, 8), "read of uninitialized memory");
    EXPECT_EQ(Read(Start + 48, 8, 0), "");
  }
  EXPECT_EQ(run(1, 1, [&](unsigned, unsigned) { write(Block + 48, 8); }), "");
  EXPECT_EQ(Read(Block + 48, 8, 1), "");
  // As MPI_Recv does.
  Block[100] = 0;
  EXPECT_EQ(Read(Block + 100, 1, 1), "");
  Map.free(Block, Origin::Host);
  Map.free(Copy, Origin::Host);
}

TEST_F(BoundsTest, FreeNeedsBlockFromMalloc) {
  EXPECT_EQ(summarize(1, 1, [&](unsigned, unsigned) { ops::deallocate(Data); }),
            "invalid access");
}

TEST_F(BoundsTest, CallToTheHostEndsTheLaunch) {
  EXPECT_EQ(summarize(1, 1,
                      [&](unsigned, unsigned) {
                        Hooks::callIndirectly(
                            reinterpret_cast<void *>(std::abort), line(1));
                      }),
            Stops);
}

} // namespace
