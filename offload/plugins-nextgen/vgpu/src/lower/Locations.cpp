//===- Locations.cpp - The site of an instruction -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Locations.h"
#include "machine/Names.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// \p Place, or the nearest place with a line that it was inlined into.
static const DILocation *findLine(const DILocation *Place) {
  while (Place && !Place->getLine())
    Place = Place->getInlinedAt();
  return Place;
}

static StringRef getFunctionName(const DILocation &Place) {
  const DISubprogram &Function = *Place.getScope()->getSubprogram();
  return getSourceName(Function.getLinkageName().empty()
                           ? Function.getName()
                           : Function.getLinkageName());
}

Site omp::target::vgpu::getSite(const Instruction &I) {
  const DILocation *Place = findLine(I.getDebugLoc());
  // An instruction that the optimizer has moved or merged has no line. Take
  // that of the next instruction in its block that has one.
  const bool IsNear = !Place;
  for (const Instruction *Next = I.getNextNode();
       !Place && Next && I.getFunction()->getSubprogram();
       Next = Next->getNextNode())
    Place = findLine(Next->getDebugLoc());

  SmallVector<SourceFrame> Frames;
  for (; Place; Place = findLine(Place->getInlinedAt()))
    Frames.push_back({getFunctionName(*Place), Place->getFilename(),
                      Place->getLine(), IsNear && Frames.empty(),
                      Place->getInlinedAt() != nullptr});
  if (Frames.empty())
    Frames.push_back({getSourceName(I.getFunction()->getName()), /*File=*/""});
  return getSite(Frames);
}
