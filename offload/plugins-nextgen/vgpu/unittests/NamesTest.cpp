//===- NamesTest.cpp - Tests of names and stacks in reports ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "machine/Names.h"
#include "machine/Site.h"

#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

TEST(NamesTest, Cxx) {
  EXPECT_EQ(getSourceName("_ZN4heat4stepEPd"), "heat::step(double*)");
  EXPECT_EQ(getSourceName("_Z1fv_omp_outlined_debug__.3"), "f()");
  EXPECT_EQ(getSourceName("__omp_offloading_fe00_54_Z_l1_l7_debug__"),
            "Z_l1 (line 7)");
  EXPECT_EQ(getSourceName("__omp_offloading_fe00_54__Z1fv_l7"), "f() (line 7)");
  EXPECT_EQ(getSourceName(".str"), ".str");
}

TEST(NamesTest, Fortran) {
  EXPECT_EQ(getSourceName("_QMheatPstep"), "heat::step");
  EXPECT_EQ(getSourceName("_QMheatFstepPinner..omp_par"), "heat::step::inner");
  EXPECT_EQ(getSourceName("_QFstepB2Ex"), "step::x");
  EXPECT_EQ(getSourceName("__omp_offloading_1_2__QQmain_l3"),
            "main program (line 3)");
}

TEST(NamesTest, CodeWithoutLinesIsAtItsCaller) {
  const Site Caller = getSite(SourceFrame{"f", "a.c", 3});
  EXPECT_EQ(getSite(SourceFrame{"runtime", ""}, Caller), Caller);
  EXPECT_EQ(describeSite(getSite(SourceFrame{"runtime", ""})), "in runtime");
  EXPECT_EQ(describeSite(getSite(SourceFrame{"g", "g.h", 5}, Caller)),
            "at g.h:5, called at a.c:3");
}

TEST(NamesTest, RecursionCountsOnce) {
  Site Stack = getSite(SourceFrame{"k", "a.c", 1});
  for (unsigned Depth = 0; Depth != 100; ++Depth)
    Stack = getSite(SourceFrame{"f", "a.c", 2 + Depth % 2}, Stack);
  EXPECT_EQ(getFrames(Stack).size(), 3U);
}

} // namespace
