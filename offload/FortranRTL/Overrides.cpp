//===- Overrides.cpp - Replaced parts of Flang's runtime ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These definitions replace the runtime's own when the library is linked. No
// function of the result may call itself, since a GPU's back end could then not
// size the stack of a kernel.
//
//===----------------------------------------------------------------------===//

#include "copy.h"
#include "unit.h"

namespace Fortran::runtime {

/// The runtime's own follows allocatable components, which it finds in tables
/// that only the host has. Flang refuses to destroy such a copy on a GPU.
void CopyElement(const Descriptor &To, const SubscriptValue ToAt[],
                 const Descriptor &From, const SubscriptValue FromAt[],
                 Terminator &) {
  __builtin_memcpy(To.Element<char>(ToAt), From.Element<char>(FromAt),
                   To.ElementBytes());
}

namespace io {

/// Each statement gets a unit of its own, so threads never wait for each other.
ExternalFileUnit *ExternalFileUnit::LookUpOrCreateAnonymous(
    int Unit, Direction, common::optional<bool>, IoErrorHandler &Handler) {
  constexpr int ErrorUnit = 0, OutputUnit = 6;
  if (Unit != OutputUnit && Unit != ErrorUnit)
    Handler.Crash("a GPU cannot write to unit %d", Unit);
  return New<ExternalFileUnit>{Handler}(Unit).release();
}

/// The runtime's own takes only one call in a statement. The buffer is flushed
/// between records, so the lines of different threads stay whole.
size_t PseudoOpenFile::Write(FileOffset, const char *Buffer, size_t Bytes,
                             IoErrorHandler &Handler) {
  const OwningPtr<char> Text = SizedNew<char>{Handler}(Bytes + 1);
  __builtin_memcpy(Text.get(), Buffer, Bytes);
  Text.get()[Bytes] = '\0';
  std::printf("%s", Text.get());
  return Bytes;
}

} // namespace io
} // namespace Fortran::runtime
