//===- Conventions.cpp - Shared by PTX reader and lowering ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conventions.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Metadata.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

static constexpr StringLiteral CountName = "vgpu.instructions";

void omp::target::vgpu::setInstructionCount(BasicBlock &Block, unsigned Count) {
  LLVMContext &C = Block.getContext();
  Block.getTerminator()->setMetadata(
      CountName, MDNode::get(C, ConstantAsMetadata::get(ConstantInt::get(
                                    Type::getInt32Ty(C), Count))));
}

std::optional<unsigned>
omp::target::vgpu::getInstructionCount(const BasicBlock &Block) {
  const MDNode *Count = Block.getTerminator()->getMetadata(CountName);
  if (!Count)
    return std::nullopt;
  return mdconst::extract<ConstantInt>(Count->getOperand(0))->getZExtValue();
}
