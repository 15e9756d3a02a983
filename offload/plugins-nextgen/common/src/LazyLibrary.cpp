//===- LazyLibrary.cpp - Parts of the runtime that load late --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LazyLibrary.h"
#include "JITTargets.h"

#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;

Expected<void *> omp::target::loadLazyLibrary(StringRef Name,
                                              const char *Symbol) {
  const std::string Path = (getRuntimeFolder() + "/" + Name).str();
  std::string Problem;
  auto Library =
      sys::DynamicLibrary::getPermanentLibrary(Path.c_str(), &Problem);
  if (!Library.isValid())
    return createStringError("cannot load " + Name + ": " + Problem);
  if (void *Address = Library.getAddressOfSymbol(Symbol))
    return Address;
  return createStringError(Path + " is of another release than libomptarget");
}
