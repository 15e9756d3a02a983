//===- Printf.cpp - printf for device code --------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Device code passes its arguments in one buffer, promoted as for a variadic
// call and each at its natural alignment.
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "Operations.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/MathExtras.h"

#include <cstdio>
#include <cstring>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

class Formatter {
public:
  Formatter(const char *Arguments, raw_ostream &OS)
      : Arguments(Arguments), OS(OS) {}

  /// Print one conversion, from its `%` to its letter.
  void print(StringRef Conversion) {
    std::string Plain;
    for (const char C : Conversion) {
      if (C != '*') {
        Plain += C;
        continue;
      }
      const int Number = next<int>();
      // A negative precision counts as none.
      if (Number < 0 && Plain.back() == '.')
        Plain.pop_back();
      else
        Plain += std::to_string(Number);
    }

    const char Letter = Conversion.back();
    const bool IsWide = Conversion.find_first_of("ljzt") != StringRef::npos;
    if (Letter == '%') {
      OS << '%';
    } else if (StringRef("aAeEfFgG").contains(Letter)) {
      // A GPU's long double is a double.
      erase(Plain, 'L');
      OS << format(Plain.c_str(), next<double>());
    } else if (Letter == 's' || Letter == 'p') {
      const char *Pointer = next<const char *>();
      if (Observer *Watcher = Machine::get().getObserver();
          Watcher && Pointer && Letter == 's' && !Conversion.contains('.'))
        for (const char *C = Pointer; Watcher->read(C, 1), *C;)
          ++C;
      OS << format(Plain.c_str(), Pointer);
    } else if (IsWide && Letter != 'c') {
      OS << format(Plain.c_str(), next<long>());
    } else {
      OS << format(Plain.c_str(), next<int>());
    }
  }

  int32_t getNumArguments() const { return NumArguments; }

private:
  template <typename T> T next() {
    if (!Arguments)
      ops::fail("printf has fewer arguments than its format asks for");
    T Value;
    Offset = alignTo(Offset, sizeof(T));
    if (Observer *Watcher = Machine::get().getObserver())
      Watcher->read(Arguments + Offset, sizeof(T));
    std::memcpy(static_cast<void *>(&Value), Arguments + Offset, sizeof(T));
    Offset += sizeof(T);
    ++NumArguments;
    return Value;
  }

  const char *Arguments;
  raw_ostream &OS;
  uint64_t Offset = 0;
  int32_t NumArguments = 0;
};

} // namespace

int32_t ops::print(const char *Format, const char *Arguments) {
  if (!Format)
    return -1;
  // Machine::get ends the launch if too little stack is left for snprintf.
  Machine::get();
  std::string Text;
  raw_string_ostream OS(Text);
  Formatter Conversions(Arguments, OS);
  for (StringRef Rest = Format; !Rest.empty();) {
    // Plain text, and a conversion that a GPU lacks, is printed as it stands.
    size_t Length = Rest.find('%', 1);
    const size_t Letter = Rest.find_first_not_of("#0- +123456789.*hljztL", 1);
    if (Rest.front() == '%' && Letter != StringRef::npos &&
        StringRef("%aAcdeEfFgGiopsuxX").contains(Rest[Letter])) {
      Length = Letter + 1;
      Conversions.print(Rest.take_front(Length));
    } else {
      OS << Rest.take_front(Length);
    }
    Rest = Rest.substr(Length);
  }
  if (std::string *Printed = Machine::get().getLaunch().Printed)
    *Printed += Text;
  else
    std::fwrite(Text.data(), 1, Text.size(), stdout);
  return Conversions.getNumArguments();
}
