//===- openmp-refusals.cpp - OpenMP that is not parsed --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parser would answer these spellings with a list of the tokens that it
// expected, and then lose its way in the rest of the construct.
//
//===----------------------------------------------------------------------===//

#include "openmp-refusals.h"
#include "flang/Parser/message.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace Fortran::parser {

namespace {
struct Refusal {
  // For a directive without its sentinel and its blanks.
  const char *pattern;
  const char *name;
  const char *advice;
};
} // namespace

static constexpr Refusal refusals[]{
    {"^(begin)?metadirective", "METADIRECTIVE",
        "write the directive that applies, or choose between two with "
        "omp_is_initial_device()"},
    {"^(declarevariant|dispatch)", "DECLARE VARIANT",
        "call the variant by its name, or choose it with "
        "omp_is_initial_device()"},
    {"^declaremapper", "DECLARE MAPPER",
        "name the components in the MAP clause; allocatable ones are mapped "
        "with their object"},
    {"[(,]mapper\\([a-z0-9_]*\\)(,[a-z,]*)?:", "The MAPPER modifier",
        "name the components in the clause"},
    {"[(,]iterator\\([^)]*=", "The ITERATOR modifier",
        "name an array section, or put the directive in a DO loop"},
    {"^depobj|depend\\(depobj:", "DEPOBJ",
        "name the variable in a DEPEND clause"},
    {"^atomic.*compare", "ATOMIC COMPARE",
        "use ATOMIC UPDATE with MAX or MIN, or a CRITICAL construct"},
    {"^scan", "SCAN", "compute the prefix sums in a loop of their own"},
    {"uses_allocators\\([^)]*\\(", "USES_ALLOCATORS with traits",
        "name a predefined allocator, or call omp_init_allocator in the "
        "region"},
    {"^declarereduction.*\\)initializer\\((omp_priv[^=]|[^o]|o[^m])",
        "This form of INITIALIZER",
        "write omp_priv = expression, with a function if need be"},
    {"lastprivate\\(conditional:", "LASTPRIVATE(CONDITIONAL:)",
        "find the last iteration with a MAX reduction"},
    {"^interop", "INTEROP", "wait for the device with TASKWAIT"},
    {"^scope", "SCOPE", "declare the private variables in a BLOCK construct"},
    {"^(assume|beginassume|nothing)", "This directive",
        "leave it out, which changes no result"},
};

bool RefuseUnsupportedOpenMP(CharBlock cooked, Messages &messages) {
  std::vector<llvm::Regex> patterns;
  for (const Refusal &refusal : refusals) {
    patterns.emplace_back(refusal.pattern);
  }
  bool any{false};
  for (llvm::StringRef line :
      llvm::split(llvm::StringRef{cooked.begin(), cooked.size()}, '\n')) {
    line = line.ltrim();
    if (!line.consume_front("!$omp")) {
      continue;
    }
    line = line.trim();
    std::string text{line.str()};
    llvm::erase(text, ' ');
    for (auto [refusal, pattern] : llvm::zip_equal(refusals, patterns)) {
      if (pattern.match(text)) {
        messages.Say(CharBlock{line.data(), line.size()},
            "%s is not supported; %s"_err_en_US, refusal.name, refusal.advice);
        any = true;
        break;
      }
    }
  }
  return any;
}

} // namespace Fortran::parser
