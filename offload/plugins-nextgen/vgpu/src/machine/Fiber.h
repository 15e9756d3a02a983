//===- Fiber.h - Stacks that take turns -------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_FIBER_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_FIBER_H

namespace llvm::omp::target::vgpu {

/// A suspended flow of control. Unlike swapcontext, a switch makes no system
/// call, and a launch makes millions of them.
class Fiber {
public:
  /// Have the next switch to this fiber call \p Entry, which must not return,
  /// on the stack that ends at \p Top. \p Top is a multiple of 16.
  void start(char *Top, void (*Entry)());

  /// Suspend the caller into this fiber, and resume \p Next.
  void switchTo(Fiber &Next);

private:
  void *StackPointer = nullptr;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_FIBER_H
