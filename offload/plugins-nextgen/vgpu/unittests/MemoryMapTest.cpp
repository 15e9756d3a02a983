//===- MemoryMapTest.cpp - Tests of the record of device memory -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "check/MemoryMap.h"
#include "machine/Arena.h"

#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

TEST(MemoryMapTest, MarginFollowsTheSizeWithinLimits) {
  EXPECT_EQ(MemoryMap::getMargin(1), 1U << 10);
  EXPECT_EQ(MemoryMap::getMargin(5000), 5120U);
  EXPECT_EQ(MemoryMap::getMargin(1 << 30), 1U << 20);
}

TEST(MemoryMapTest, FindsBlockUpToTheEndsOfItsMargins) {
  MemoryMap Map;
  char Memory[64] = {};
  Map.add({Memory + 24, /*Size=*/10, /*Margin=*/8, Origin::Variable,
           /*IsLive=*/true, "v"});
  for (int Offset = 0; Offset != 64; ++Offset)
    EXPECT_EQ(Map.find(Memory + Offset).has_value(),
              Offset >= 16 && Offset < 42)
        << Offset;
  Map.remove(Memory + 24, Origin::Variable);
  EXPECT_FALSE(Map.find(Memory + 24));
}

TEST(MemoryMapTest, FreeNeedsTheStartAndTheOrigin) {
  MemoryMap Map;
  char *Address = Map.allocate(100, Origin::Host);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(Address) % AllocationAlignment, 0U);
  const uint64_t Version = Map.getVersion();
  Map.free(Address + 1, Origin::Host);
  Map.free(Address, Origin::Kernel);
  EXPECT_TRUE(Map.find(Address)->IsLive);
  Map.free(Address, Origin::Host);
  EXPECT_FALSE(Map.find(Address)->IsLive);
  EXPECT_NE(Map.getVersion(), Version);
}

TEST(MemoryMapTest, RemembersTheLast4096FreedBlocks) {
  MemoryMap Map;
  std::vector<char *> Blocks(4097);
  for (char *&Address : Blocks)
    Address = Map.allocate(8, Origin::Host);
  for (const char *Address : Blocks)
    Map.free(Address, Origin::Host);
  EXPECT_FALSE(Map.find(Blocks[0]));
  EXPECT_TRUE(Map.find(Blocks[1]));
}

} // namespace
