//===- LazyLibrary.h - Parts of the runtime that load late ------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The JIT and the virtual GPU need most of LLVM, and a program that has machine
// code for its GPU needs neither. So each is a shared library beside
// libomptarget, which loads it at its first use.
//
// libomptarget has a copy of its own of the few parts of LLVM that it uses. The
// two copies do not know each other's classes of errors, so an llvm::Error must
// not pass between them: it travels as an Outcome.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_LAZYLIBRARY_H
#define OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_LAZYLIBRARY_H

#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <variant>

namespace llvm::omp::target {

/// An Expected or an Error, with the error as text.
template <typename T = std::monostate> class [[nodiscard]] Outcome {
public:
  Outcome(T Result) : Value(std::move(Result)) {}

  Outcome(Expected<T> Result) {
    if (Result)
      Value = std::move(*Result);
    else
      Failure = toString(Result.takeError());
  }

  Outcome(Error Err) {
    if (Err)
      Failure = toString(std::move(Err));
  }

  Error takeError() const {
    return Failure ? createStringError(Twine(*Failure)) : Error::success();
  }

  Expected<T> take() {
    if (Failure)
      return takeError();
    return std::move(Value);
  }

private:
  T Value = {};
  std::optional<std::string> Failure;
};

/// Load the library \p Name for good, and find \p Symbol in it.
Expected<void *> loadLazyLibrary(StringRef Name, const char *Symbol);

} // namespace llvm::omp::target

#endif // OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_LAZYLIBRARY_H
