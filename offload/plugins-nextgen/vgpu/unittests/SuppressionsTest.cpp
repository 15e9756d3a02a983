//===- SuppressionsTest.cpp - Tests of the suppressions file --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "check/Suppressions.h"

#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

bool suppresses(StringRef Rules, Finding Kind = Finding::Race) {
  const Site Stack = getSite({{"ns::inner(int)", "src/a+b.h", 1},
                              {"outer (line 4)", "src/main.c", 5}});
  return cantFail(Suppressions::parse(Rules)).match(Kind, Stack, {"v[0:n]"});
}

TEST(SuppressionsTest, PatternsAreThreadSanitizers) {
  for (const char *Rule : {"race:inner", "race:^ns::*r$", "race:a+b.h$",
                           "race:^outer$", "race:*", "race:^v$"})
    EXPECT_TRUE(suppresses(Rule)) << Rule;
  for (const char *Rule : {"race:^inner", "race:main$", "race:a.b",
                           "race:Inner", "#race:inner", "mutex:inner", ""})
    EXPECT_FALSE(suppresses(Rule)) << Rule;
}

TEST(SuppressionsTest, TopIsTheInnermostFrame) {
  EXPECT_TRUE(suppresses("race_top:inner"));
  EXPECT_FALSE(suppresses("race_top:outer"));
}

TEST(SuppressionsTest, KindsStayApart) {
  EXPECT_TRUE(suppresses("race:*", Finding::SameValueRace));
  EXPECT_TRUE(suppresses("same_value:*", Finding::SameValueRace));
  EXPECT_FALSE(suppresses("same_value:*"));
  EXPECT_FALSE(suppresses("race:*", Finding::BadAccess));
}

TEST(SuppressionsTest, TakesFilesAsEditorsSaveThem) {
  EXPECT_TRUE(suppresses("\xEF\xBB\xBF# Known.\r\n\r\n  Race: inner \r\n"));
  EXPECT_TRUE(suppresses("# Known.\rrace:inner"));
}

TEST(SuppressionsTest, RefusesWhatIsNoRule) {
  for (const char *Rules : {"\nleak:f", "\nrace", "\nrace:"})
    EXPECT_EQ(toString(Suppressions::parse(Rules).takeError()).find("line 2: "),
              0U);
}

} // namespace
