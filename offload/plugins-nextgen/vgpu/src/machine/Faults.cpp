//===- Faults.cpp - Faults of device code ---------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Faults.h"

#include <array>
#include <mutex>

using namespace llvm::omp::target::vgpu;

static constexpr std::array<int, 4> Signals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

static constexpr size_t StackSize = 96 << 10;

static thread_local FaultCatcher::Handler CurrentHandler = nullptr;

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
  // A code of zero or less marks a signal that was sent, and so is no fault.
  if (CurrentHandler && Info->si_code > 0)
    CurrentHandler(Signal, Info->si_addr);
  forward(Signal, Info, Context);
}

FaultCatcher::FaultCatcher(Handler OnFault)
    : Activation(CurrentHandler, OnFault) {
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
  // A Handler may leave by switching fibers, and then the kernel would never
  // unblock the signal. SA_NODEFER keeps it from being blocked.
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
