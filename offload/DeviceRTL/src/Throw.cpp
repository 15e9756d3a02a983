//===- Throw.cpp - What would throw on the host ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A GPU has no exceptions. Code that could throw links all the same, and a
// thread that gets there says why and traps. The C++ library throws through
// functions of its own, which are weak here, as a library for the GPU may
// define them.
//
//===----------------------------------------------------------------------===//

#include "Debug.h"
#include "LibC.h"

#pragma omp begin declare target device_type(nohost)

/// Clang calls this for a throw expression.
extern "C" [[noreturn]] void __kmpc_throw(const char *What, const char *Where) {
  PRINTF("error: device code throws %s: %s\n", What, Where);
  __builtin_trap();
}

extern "C" [[gnu::weak, noreturn]] void abort() {
  PRINT("error: device code calls abort\n");
  __builtin_trap();
}

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define WITH_MESSAGE(Name)                                                     \
  [[gnu::weak, noreturn]] void __throw_##Name(const char *Message) {           \
    __kmpc_throw("std::" #Name, Message);                                      \
  }
#define WITHOUT_MESSAGE(Name)                                                  \
  [[gnu::weak, noreturn]] void __throw_##Name() {                              \
    __kmpc_throw("std::" #Name, "in the C++ library");                         \
  }

namespace std {
WITH_MESSAGE(domain_error)
WITH_MESSAGE(invalid_argument)
WITH_MESSAGE(length_error)
WITH_MESSAGE(logic_error)
WITH_MESSAGE(out_of_range)
WITH_MESSAGE(overflow_error)
WITH_MESSAGE(range_error)
WITH_MESSAGE(runtime_error)
WITH_MESSAGE(underflow_error)
WITHOUT_MESSAGE(bad_alloc)
WITHOUT_MESSAGE(bad_array_new_length)
WITHOUT_MESSAGE(bad_cast)
WITHOUT_MESSAGE(bad_function_call)

/// The format names the function and its condition, so it is printed as it is.
[[gnu::weak, noreturn]] void __throw_out_of_range_fmt(const char *Format, ...) {
  __kmpc_throw("std::out_of_range", Format);
}

[[gnu::weak, noreturn]] void terminate() { abort(); }

/// For -D_GLIBCXX_ASSERTIONS.
[[gnu::weak, noreturn]] void __glibcxx_assert_fail(const char *File, int Line,
                                                   const char *Function,
                                                   const char *Condition) {
  __assert_fail(Condition, File, Line, Function);
  __builtin_trap();
}
} // namespace std
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

#pragma omp end declare target
