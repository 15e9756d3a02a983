//===- Suppressions.h - Reports that the user wants left out ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The format is ThreadSanitizer's: each line is `kind:pattern`, or a comment
// after `#`. A pattern matches any part of a name, `*` any characters, and `^`
// and `$` the name's two ends.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_SUPPRESSIONS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_SUPPRESSIONS_H

#include "machine/Site.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/Regex.h"

#include <vector>

namespace llvm::omp::target::vgpu {

enum class Finding {
  Race,
  /// A race of two writes, of which the later changes nothing.
  SameValueRace,
  BadAccess,
  UnwrittenRead,
  DivergentBarrier,
  InactiveLane,
};

class Suppressions {
public:
  /// An error starts with the number of the line.
  static Expected<Suppressions> parse(StringRef Text);
  /// Parse the file of LIBOMPTARGET_VGPU_SUPPRESSIONS. \p Path may be empty.
  static Expected<Suppressions> read(StringRef Path);

  /// Whether a rule matches one of \p Names, or a function or file in one of \p
  /// Stacks.
  bool match(Finding Kind, ArrayRef<Site> Stacks,
             ArrayRef<StringRef> Names) const;

private:
  struct Rule {
    Finding Kind;
    /// It looks only at the innermost frames.
    bool IsForTop;
    Regex Pattern;
  };

  std::vector<Rule> Rules;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_SUPPRESSIONS_H
