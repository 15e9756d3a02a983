//===- Describe.cpp - What queries ask about a program --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Linker.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::opencl;

static constexpr unsigned GlobalAddressSpace = 1;

static uint64_t getNumber(const MDOperand &Operand) {
  return mdconst::extract<ConstantInt>(Operand)->getZExtValue();
}

/// The type that a vec_type_hint names: a value of it, and whether it's signed.
static std::string printHintedType(const MDNode &Hint) {
  Type *T = cast<ValueAsMetadata>(Hint.getOperand(0))->getType();
  unsigned Size = Log2_32(T->getScalarSizeInBits() / 8);
  static constexpr StringRef Integers[] = {"char", "short", "int", "long"};
  static constexpr StringRef Floats[] = {"", "half", "float", "double"};
  std::string Name = Floats[Size].str();
  if (T->isIntOrIntVectorTy())
    Name = (getNumber(Hint.getOperand(1)) ? "" : "u") + Integers[Size].str();
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    Name += utostr(Vector->getNumElements());
  return Name;
}

static std::string printSignature(const Function &Kernel) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << *Kernel.getFunctionType();
  if (const MDNode *Types = Kernel.getMetadata("kernel_arg_base_type"))
    for (const MDOperand &Name : Types->operands())
      OS << ';' << cast<MDString>(Name)->getString();
  return Text;
}

static std::string printAttributes(const Function &Kernel) {
  std::string Text;
  raw_string_ostream OS(Text);
  ListSeparator Space(" ");
  for (StringRef Name : {"reqd_work_group_size", "work_group_size_hint",
                         "intel_reqd_sub_group_size"}) {
    if (const MDNode *Node = Kernel.getMetadata(Name)) {
      OS << Space << Name << '(';
      interleave(map_range(Node->operands(), getNumber), OS, ",");
      OS << ')';
    }
  }
  if (const MDNode *Hint = Kernel.getMetadata("vec_type_hint"))
    OS << Space << "vec_type_hint(" << printHintedType(*Hint) << ')';
  return Text;
}

static std::vector<ArgumentInfo> describeArguments(const Function &Kernel) {
  const MDNode *Names = Kernel.getMetadata("kernel_arg_name");
  const MDNode *Types = Kernel.getMetadata("kernel_arg_type");
  const MDNode *Accesses = Kernel.getMetadata("kernel_arg_access_qual");
  const MDNode *Qualifiers = Kernel.getMetadata("kernel_arg_type_qual");
  const MDNode *Spaces = Kernel.getMetadata("kernel_arg_addr_space");
  for (const MDNode *List : {Names, Types, Accesses, Qualifiers, Spaces})
    if (!List || List->getNumOperands() != Kernel.arg_size())
      return {};
  std::vector<ArgumentInfo> Arguments;
  for (unsigned I = 0; I < Kernel.arg_size(); ++I) {
    auto Get = [I](const MDNode *List) {
      return cast<MDString>(List->getOperand(I))->getString().str();
    };
    Arguments.push_back({Get(Names), Get(Types), Get(Accesses), Get(Qualifiers),
                         getNumber(Spaces->getOperand(I))});
  }
  return Arguments;
}

void opencl::describeProgram(const Module &M, Binary &B) {
  for (const Function &F : M)
    if (isKernel(F))
      B.Kernels.push_back({F.getName().str(), printSignature(F),
                           printAttributes(F), describeArguments(F)});
  for (const GlobalVariable &G : M.globals())
    if (G.getAddressSpace() == GlobalAddressSpace && !G.isDeclaration())
      B.GlobalBytes += M.getDataLayout().getTypeAllocSize(G.getValueType());
}
