//===- Suppressions.cpp - Reports that the user wants left out ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Suppressions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

static Regex compilePattern(StringRef Pattern) {
  std::string Text = Pattern.consume_front("^") ? "^" : "";
  const bool IsAtEnd = Pattern.consume_back("$");
  for (const StringRef Part : split(Pattern, '*'))
    Text += "(" + Regex::escape(Part) + ").*";
  Text.resize(Text.size() - 2);
  return Regex(Text + (IsAtEnd ? "$" : ""));
}

Expected<Suppressions> Suppressions::parse(StringRef Text) {
  Suppressions Result;
  Text.consume_front("\xEF\xBB\xBF");
  for (unsigned Number = 1; !Text.empty(); ++Number) {
    const StringRef Raw = Text.take_front(Text.find_first_of("\r\n"));
    Text = Text.drop_front(Raw.size());
    Text.consume_front("\r");
    Text.consume_front("\n");
    const StringRef Line = Raw.trim();
    if (Line.empty() || Line.starts_with("#"))
      continue;
    const std::string Name = Line.split(':').first.trim().lower();
    const StringRef Pattern = Line.split(':').second.trim();
    // ThreadSanitizer's other kinds, so that one file can serve both.
    if (is_contained(
            {"thread", "mutex", "signal", "deadlock", "called_from_lib"}, Name))
      continue;
    const auto Kind = StringSwitch<std::optional<Finding>>(Name)
                          .Cases("race", "race_top", Finding::Race)
                          .Case("same_value", Finding::SameValueRace)
                          .Case("access", Finding::BadAccess)
                          .Case("uninitialized", Finding::UnwrittenRead)
                          .Case("barrier", Finding::DivergentBarrier)
                          .Case("lane", Finding::InactiveLane)
                          .Default(std::nullopt);
    if (!Kind || Pattern.empty())
      return createStringError(
          "line " + Twine(Number) +
          ": expected race, race_top, same_value, access, uninitialized, "
          "barrier or lane, then ':' and a pattern");
    Result.Rules.push_back(
        {*Kind, Name == "race_top", compilePattern(Pattern)});
  }
  return Result;
}

Expected<Suppressions> Suppressions::read(StringRef Path) {
  if (Path.empty())
    return Suppressions();
  auto Refuse = [&](const Twine &Reason) {
    return createStringError("LIBOMPTARGET_VGPU_SUPPRESSIONS='" + Path +
                             "': " + Reason);
  };
  const auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return Refuse("cannot read the file: " + File.getError().message());
  Expected<Suppressions> Result = parse((*File)->getBuffer());
  if (!Result)
    return Refuse(toString(Result.takeError()));
  return Result;
}

bool Suppressions::match(Finding Kind, ArrayRef<Site> Stacks,
                         ArrayRef<StringRef> Names) const {
  return any_of(Rules, [&](const Rule &R) {
    if (R.Kind != Kind &&
        (R.Kind != Finding::Race || Kind != Finding::SameValueRace))
      return false;
    // A name also counts without its parameters, line or section.
    auto Matches = [&](StringRef Name) {
      return !Name.empty() &&
             (R.Pattern.match(Name) ||
              R.Pattern.match(
                  Name.take_front(Name.find_first_of("([")).rtrim()));
    };
    for (const Site Stack : Stacks)
      for (const SourceFrame &Frame : getFrames(Stack)) {
        if (Matches(Frame.Function) || Matches(Frame.File))
          return true;
        if (R.IsForTop)
          break;
      }
    return !R.IsForTop && any_of(Names, Matches);
  });
}
