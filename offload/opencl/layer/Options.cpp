//===- Options.cpp - Compiler and linker options --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Options.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::opencl;

namespace {
enum OptionFlags : unsigned {
  ToClang = 1,
  ToDriver = 2,
  AtLink = 4,
  Relaxes = 8,
  /// Taken, for the sake of programs that were written for cl_khr_spir.
  Ignored = 16,
};
} // namespace

static unsigned classifyOption(StringRef Option) {
  constexpr unsigned Math = ToClang | ToDriver | Relaxes;
  return StringSwitch<unsigned>(Option)
      .Cases("-w", "-Werror", "-cl-kernel-arg-info", ToClang)
      .Case("-cl-single-precision-constant", ToClang)
      .Cases("-cl-fast-relaxed-math", "-cl-finite-math-only", Math | AtLink)
      .Case("-cl-no-signed-zeros", Math | AtLink)
      .Case("-cl-unsafe-math-optimizations", Math | AtLink)
      .Case("-cl-mad-enable", Math)
      .Case("-cl-denorms-are-zero", ToDriver | Relaxes | AtLink)
      .Case("-cl-no-subgroup-ifp", ToDriver | Relaxes | AtLink)
      .Cases(RoundedDivision, UniformGroups, ToClang | ToDriver)
      .Cases(NoOptimization, "-g", ToDriver)
      .Cases("-cl-strict-aliasing", "-spir-std=1.2", Ignored)
      .Default(0);
}

bool opencl::isRelaxation(StringRef Option) {
  return classifyOption(Option) & Relaxes;
}

/// Split at white space. Double quotes keep spaces and are dropped, and \" is a
/// quote. Nothing else is special: 'a' is a character constant.
static Expected<std::vector<std::string>> splitOptions(StringRef Text) {
  std::vector<std::string> Words;
  Text.consume_front("\xEF\xBB\xBF");
  for (Text = Text.ltrim(); !Text.empty(); Text = Text.ltrim()) {
    std::string &Word = Words.emplace_back();
    bool Quoted = false;
    while (!Text.empty() && (Quoted || !isSpace(Text.front()))) {
      if (Text.consume_front("\\\"")) {
        Word += '"';
      } else if (Text.consume_front("\"")) {
        Quoted = !Quoted;
      } else {
        Word += Text.front();
        Text = Text.drop_front();
      }
    }
    if (Quoted)
      return createStringError("a quote is not closed in '" + Word + "'");
  }
  return Words;
}

static unsigned parseLanguage(StringRef Name) {
  return StringSwitch<unsigned>(Name)
      .CaseLower("cl1.0", 10)
      .CaseLower("cl1.1", 11)
      .CaseLower("cl1.2", 12)
      .CaseLower("cl2.0", 20)
      .CaseLower("cl3.0", 30)
      .Default(0);
}

Expected<CompileOptions>
CompileOptions::parse(StringRef Text,
                      function_ref<bool(const std::string &)> DriverTakes) {
  std::vector<std::string> Words;
  if (Error Err = splitOptions(Text).moveInto(Words))
    return std::move(Err);
  CompileOptions Result;
  for (auto It = Words.begin(); It != Words.end(); ++It) {
    StringRef Word = *It;
    StringRef Letter = Word.take_front(2);
    if (unsigned Flags = classifyOption(Word)) {
      if (Flags & ToClang)
        Result.ForClang.push_back(*It);
      if (Flags & ToDriver)
        Result.ForDriver.push_back(*It);
    } else if (is_contained({"-D", "-U", "-I", "-x"}, Letter)) {
      StringRef Value = Word.drop_front(2);
      if (Value.empty() && std::next(It) != Words.end())
        Value = *++It;
      if (Value.empty() || (Letter == "-x" && Value != "spir"))
        return createStringError("'" + Letter + "' lacks a valid value");
      // Pass the option and its value as one argument. As an argument of its
      // own, Clang would read a value that starts with '@' as a response file.
      if (Letter != "-x")
        Result.ForClang.push_back((Letter + Value).str());
    } else if (Word.consume_front("-cl-std=")) {
      Result.LanguageVersion = parseLanguage(Word);
      if (!Result.LanguageVersion)
        return createStringError("unknown version of OpenCL C '" + Word + "'");
    } else if ((Word.starts_with("-cl-") || Letter == "-O") &&
               DriverTakes(*It)) {
      Result.ForDriver.push_back(*It);
    } else {
      return createStringError("unknown option '" + Word + "'");
    }
  }
  return Result;
}

Expected<LinkOptions> LinkOptions::parse(StringRef Text) {
  std::vector<std::string> Words;
  if (Error Err = splitOptions(Text).moveInto(Words))
    return std::move(Err);
  LinkOptions Result;
  for (const std::string &Word : Words) {
    if (Word == "-create-library")
      Result.CreateLibrary = true;
    else if (Word == "-enable-link-options")
      Result.EnableLinkOptions = true;
    else if (Word == "-cl-no-signed-zeroes") // As the specification has had it.
      Result.ForDriver.emplace_back("-cl-no-signed-zeros");
    else if (classifyOption(Word) & AtLink)
      Result.ForDriver.push_back(Word);
    else
      return createStringError("unknown linker option '" + Word + "'");
  }
  if (Result.EnableLinkOptions && !Result.CreateLibrary)
    return createStringError("-enable-link-options needs -create-library");
  return Result;
}
