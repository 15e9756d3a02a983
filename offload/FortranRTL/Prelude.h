//===- Prelude.h - Fits Flang's runtime to a GPU ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each source of the library includes this first.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_FORTRANRTL_PRELUDE_H
#define OMPTARGET_FORTRANRTL_PRELUDE_H

#include "flang/Common/api-attrs.h"
#include <cstdint>
#include <cstdio>

#define RT_DEVICE_AVOID_RECURSION 1

extern "C" int32_t __llvm_omp_vprintf(const char *Format, void *Arguments,
                                      uint32_t Size);

namespace std {
/// What Clang makes of printf in OpenMP's device code, for both vendors: each
/// argument is promoted, and stored at its own alignment.
template <typename... Ts> int printOnDevice(const char *Format, Ts... Values) {
  alignas(8) char Arguments[8 * sizeof...(Ts) + 1];
  uint32_t Size = 0;
  [[maybe_unused]] auto Append = [&](auto Value) {
    Size = (Size + sizeof(Value) - 1) / sizeof(Value) * sizeof(Value);
    __builtin_memcpy(Arguments + Size, &Value, sizeof(Value));
    Size += sizeof(Value);
  };
  (Append(+Values), ...);
  return __llvm_omp_vprintf(Format, Arguments, Size);
}
} // namespace std

#define printf printOnDevice

#include "buffer.h"

namespace Fortran::runtime::io {
class ExternalFileUnit;

/// Each output statement takes its own buffer from the device's heap, and
/// thousands of threads may be in one. So the buffer grows in small steps.
template <>
class FileFrame<ExternalFileUnit> : public FileFrame<ExternalFileUnit, 128> {};
} // namespace Fortran::runtime::io

#endif // OMPTARGET_FORTRANRTL_PRELUDE_H
