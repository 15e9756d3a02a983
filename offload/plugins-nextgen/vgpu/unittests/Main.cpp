//===- Main.cpp - The virtual GPU's unit tests ----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gtest/gtest.h"

int main(int Argc, char **Argv) {
  testing::InitGoogleTest(&Argc, Argv);
  return RUN_ALL_TESTS();
}
