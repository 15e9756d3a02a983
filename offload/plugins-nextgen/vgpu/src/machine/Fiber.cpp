//===- Fiber.cpp - Stacks that take turns ---------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For the x86-64 System V ABI. A suspended fiber's stack holds its callee-saved
// registers, and above them the address at which it goes on.
//
//===----------------------------------------------------------------------===//

#include "Fiber.h"

#include <algorithm>
#include <cassert>
#include <cstdint>

using namespace llvm::omp::target::vgpu;

static constexpr int NumSavedRegisters = 6;

[[gnu::naked, gnu::noinline]] static void switchStacks(void ** /*Save*/,
                                                       void * /*Resume*/) {
  asm("pushq %rbp; pushq %rbx; pushq %r12; pushq %r13; pushq %r14; pushq %r15\n"
      "movq %rsp, (%rdi)\n"
      "movq %rsi, %rsp\n"
      "popq %r15; popq %r14; popq %r13; popq %r12; popq %rbx; popq %rbp\n"
      "retq\n");
}

void Fiber::start(char *Top, void (*Entry)()) {
  assert(reinterpret_cast<uintptr_t>(Top) % 16 == 0 && "misaligned stack");
  // Entry finds the stack as after a call, with a null return address.
  void **Frame = reinterpret_cast<void **>(Top) - NumSavedRegisters - 2;
  std::fill(Frame, reinterpret_cast<void **>(Top), nullptr);
  Frame[NumSavedRegisters] = reinterpret_cast<void *>(Entry);
  StackPointer = static_cast<void *>(Frame);
}

void Fiber::switchTo(Fiber &Next) {
  assert(Next.StackPointer && "the fiber was never started");
  switchStacks(&StackPointer, Next.StackPointer);
}
