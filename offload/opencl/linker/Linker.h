//===- Linker.h - The steps of an OpenCL link -------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_LINKER_LINKER_H
#define OFFLOAD_OPENCL_LINKER_LINKER_H

#include "Binary.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

#include <memory>

namespace llvm::opencl {

/// The programs that read, write and check SPIR-V, and what the device takes.
struct Translator {
  std::string Program;
  std::string Validator;
  std::string MaxVersion;
  std::vector<std::string> Extensions;

  Error validate(StringRef SPIRV) const;
  Expected<std::string> toBitcode(StringRef SPIRV) const;
  /// The result is validated. \p M loses its debug information.
  Expected<std::string> toSPIRV(Module &M) const;
};

/// Link \p Units, having checked that they agree on every symbol.
Expected<std::unique_ptr<Module>>
linkUnits(MutableArrayRef<std::unique_ptr<Module>> Units);

/// Whether two units give a function or a variable the same type.
bool haveCompatibleTypes(const GlobalObject &A, const GlobalObject &B);

/// The declaration of \p GO, for a message.
std::string printDeclaration(const GlobalObject &GO);

/// The symbols that the kernels of a program use, and no unit defines.
///
/// Only the translator knows every built-in function. So a name that could be
/// one is undefined if the SPIR-V module still imports it.
class UndefinedSymbols {
public:
  explicit UndefinedSymbols(const Module &M);
  Error checkBeforeTranslation() const;
  Error checkImports(ArrayRef<std::string> Imports) const;

private:
  std::string Certain;
  StringMap<std::string> IfImported;
};

/// Make all but the kernels internal, and drop what no kernel needs.
void keepOnlyKernels(Module &M);

/// OpenCL forbids recursion, and drivers crash or hang on it.
Error checkNoRecursion(Module &M);

/// Inline the calls of a program without recursion.
void inlineCalls(Module &M);

/// Fuse each a * b + c that the source lets be. In SPIR-V it would become a
/// `mad`, which a driver may leave as two operations.
void fuseMultiplyAdds(Module &M);

/// Rewrite what the translator would refuse, or turn into invalid SPIR-V.
void prepareForTranslator(Module &M);

/// List in each entry point of \p SPIRV the variables that it may use.
Expected<std::string> completeInterfaces(StringRef SPIRV);

/// Record what the API tells about a program, and drivers lose.
void describeProgram(const Module &M, Binary &B);

inline bool isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::SPIR_KERNEL && !F.isDeclaration();
}

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_LINKER_LINKER_H
