//===- Locations.cpp - The site of an instruction -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Locations.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// The line of \p Place, and the lines in other files that it was inlined into.
/// A line of a header alone would not tell which call of the program is meant.
static std::string describeLine(const DILocation *Place) {
  std::string Text;
  for (StringRef Last; Place; Place = Place->getInlinedAt()) {
    if (!Place->getLine() || Place->getFilename() == Last)
      continue;
    Last = Place->getFilename();
    Text += ((Text.empty() ? "at " : ", inlined at ") + Last + ":" +
             Twine(Place->getLine()))
                .str();
  }
  return Text;
}

Site omp::target::vgpu::getSite(const Instruction &I) {
  std::string Text = describeLine(I.getDebugLoc());
  // An instruction that the optimizer has moved or merged has no line. Take
  // that of the next instruction in its block that has one.
  for (const Instruction *Next = I.getNextNode();
       Text.empty() && Next && I.getFunction()->getSubprogram();
       Next = Next->getNextNode())
    if (const std::string Line = describeLine(Next->getDebugLoc());
        !Line.empty())
      Text = "near" + Line.substr(2);
  const bool HasLine = !Text.empty();
  if (!HasLine)
    Text = "in " + demangle(I.getFunction()->getName());
  return getSite(Text, HasLine);
}
