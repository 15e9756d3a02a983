//===- Faults.cpp - Faults of device code ---------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Faults.h"
#include "Machine.h"

#include "llvm/ADT/Twine.h"

#include <mutex>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

static constexpr std::array<int, 4> Signals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

static constexpr size_t StackSize = 96 << 10;

static std::mutex Mutex;
static unsigned NumCatchers = 0;
static std::array<struct sigaction, NSIG> FormerActions;

static void forward(int Signal, siginfo_t *Info, void *Context) {
  const struct sigaction &Former = FormerActions[Signal];
  if (Former.sa_flags & SA_SIGINFO) {
    Former.sa_sigaction(Signal, Info, Context);
  } else if (Former.sa_handler != SIG_DFL && Former.sa_handler != SIG_IGN) {
    Former.sa_handler(Signal);
  } else {
    sigaction(Signal, &Former, nullptr);
    raise(Signal);
  }
}

static void handle(int Signal, siginfo_t *Info, void *Context) {
  Machine *M = Machine::getIfInThread();
  if (!M || Info->si_code <= 0)
    return forward(Signal, Info, Context);
  // Failing switches to the scheduler, and leaves this frame behind.
  if (Signal == SIGFPE)
    M->fail("integer division by zero, or one that overflows");
  if (Signal == SIGILL)
    M->fail("illegal instruction");
  if (M->getArena().isStackOf(M->getThread().Index, Info->si_addr))
    M->failOverflow();
  M->fail("memory fault at address 0x" +
          Twine::utohexstr(reinterpret_cast<uintptr_t>(Info->si_addr)) +
          (M->getChecker() ? "" : "; LIBOMPTARGET_VGPU_CHECK=1 tells more"));
}

FaultCatcher::FaultCatcher() {
  Memory.reset(new char[StackSize]);
  stack_t Stack = {};
  Stack.ss_sp = Memory.get();
  Stack.ss_size = StackSize;
  sigaltstack(&Stack, &FormerStack);

  const std::lock_guard<std::mutex> Lock(Mutex);
  if (NumCatchers++)
    return;
  struct sigaction Action = {};
  Action.sa_sigaction = handle;
  // The handler does not return, so nothing would unblock the signal.
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int Signal : Signals)
    sigaction(Signal, &Action, &FormerActions[Signal]);
}

FaultCatcher::~FaultCatcher() {
  sigaltstack(&FormerStack, nullptr);
  const std::lock_guard<std::mutex> Lock(Mutex);
  if (!--NumCatchers)
    for (const int Signal : Signals)
      sigaction(Signal, &FormerActions[Signal], nullptr);
}
