//===- Types.cpp - Whether two declarations agree -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// IR has lost what a pointer points to, and whether an integer is signed. So a
// unit is compiled with debug information, which describes the functions that
// it calls too. Types are compared by their structure there, not by their
// names or qualifiers. Code from elsewhere may have none, and then only the
// types of the IR are compared.
//
//===----------------------------------------------------------------------===//

#include "Linker.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;
using namespace llvm::opencl;

/// Each unit has its own copy of a struct, under another name.
static bool isSameIRType(Type *A, Type *B) {
  if (A == B)
    return true;
  if (!A || !B || A->getTypeID() != B->getTypeID())
    return false;
  if (A->isArrayTy()) {
    uint64_t M = A->getArrayNumElements(), N = B->getArrayNumElements();
    // An array that is declared without a length has none here.
    if (M != N && M && N)
      return false;
  } else if (auto *Struct = dyn_cast<StructType>(A)) {
    if (Struct->isOpaque() || cast<StructType>(B)->isOpaque())
      return true;
  } else if (!A->isFunctionTy()) {
    return false;
  }
  return std::equal(A->subtype_begin(), A->subtype_end(), B->subtype_begin(),
                    B->subtype_end(), isSameIRType);
}

/// Whether Clang made the type up to suit an initializer, as it does for a
/// union or for an array that ends in zeros.
static bool isInitializerType(Type *T) {
  auto *Struct = dyn_cast<StructType>(T);
  return T->isArrayTy() ? isInitializerType(T->getArrayElementType())
                        : Struct && Struct->isLiteral();
}

static const DIType *stripSugar(const DIType *T) {
  while (T) {
    if (T->getTag() == dwarf::DW_TAG_enumeration_type &&
        cast<DICompositeType>(T)->getBaseType())
      T = cast<DICompositeType>(T)->getBaseType();
    else if (isa<DIDerivedType>(T) && T->getTag() != dwarf::DW_TAG_pointer_type)
      T = cast<DIDerivedType>(T)->getBaseType();
    else
      break;
  }
  return T;
}

namespace {
class SourceTypeComparison {
public:
  bool isSame(const DIType *A, const DIType *B) {
    A = stripSugar(A);
    B = stripSugar(B);
    if (!A || !B)
      return A == B;
    // A pair that is met again is in a struct that points to itself.
    if (A == B || !Seen.insert({A, B}).second)
      return true;
    if (A->getTag() != B->getTag())
      return false;
    if (A->isForwardDecl() || B->isForwardDecl())
      return true;
    if (A->getSizeInBits() != B->getSizeInBits())
      return false;
    if (auto *Basic = dyn_cast<DIBasicType>(A))
      return Basic->getEncoding() == cast<DIBasicType>(B)->getEncoding();
    if (auto *Pointer = dyn_cast<DIDerivedType>(A))
      return isSamePointer(*Pointer, *cast<DIDerivedType>(B));
    if (auto *Composite = dyn_cast<DICompositeType>(A))
      return isSameComposite(*Composite, *cast<DICompositeType>(B));
    DITypeRefArray X = cast<DISubroutineType>(A)->getTypeArray();
    DITypeRefArray Y = cast<DISubroutineType>(B)->getTypeArray();
    return X.size() == Y.size() && all_of(seq(X.size()), [&](unsigned I) {
             return isSame(X[I], Y[I]);
           });
  }

private:
  bool isSamePointer(const DIDerivedType &A, const DIDerivedType &B) {
    // A pointer to void makes no claim about what is there.
    return A.getDWARFAddressSpace() == B.getDWARFAddressSpace() &&
           (!stripSugar(A.getBaseType()) || !stripSugar(B.getBaseType()) ||
            isSame(A.getBaseType(), B.getBaseType()));
  }

  bool isSameComposite(const DICompositeType &A, const DICompositeType &B) {
    DINodeArray X = A.getElements(), Y = B.getElements();
    return isSame(A.getBaseType(), B.getBaseType()) && X.size() == Y.size() &&
           all_of(seq(X.size()), [&](unsigned I) {
             auto *M = dyn_cast<DIDerivedType>(X[I]);
             auto *N = dyn_cast<DIDerivedType>(Y[I]);
             return !M || !N ||
                    (M->getOffsetInBits() == N->getOffsetInBits() &&
                     isSame(M, N));
           });
  }

  DenseSet<std::pair<const DIType *, const DIType *>> Seen;
};
} // namespace

static const DISubroutineType *getSourceType(const Function &F) {
  const DISubprogram *SP = F.getSubprogram();
  // Debug information with only line tables has an empty list of types. A real
  // one has at least the result's.
  return SP && SP->getType() && SP->getType()->getTypeArray().size()
             ? SP->getType()
             : nullptr;
}

static bool isSameFunction(const Function &A, const Function &B) {
  if (A.getCallingConv() != B.getCallingConv() ||
      !isSameIRType(A.getFunctionType(), B.getFunctionType()))
    return false;
  if (getSourceType(A) && getSourceType(B))
    return SourceTypeComparison().isSame(getSourceType(A), getSourceType(B));
  return all_of(seq(A.arg_size()), [&](unsigned I) {
    return isSameIRType(A.getArg(I)->getPointeeInMemoryValueType(),
                        B.getArg(I)->getPointeeInMemoryValueType());
  });
}

bool opencl::haveCompatibleTypes(const GlobalObject &A, const GlobalObject &B) {
  if (A.getValueID() != B.getValueID() ||
      A.getAddressSpace() != B.getAddressSpace())
    return false;
  if (auto *F = dyn_cast<Function>(&A))
    return isSameFunction(*F, cast<Function>(B));
  Type *X = A.getValueType(), *Y = B.getValueType();
  if ((!isInitializerType(X) && !isInitializerType(Y)) || !X->isSized() ||
      !Y->isSized())
    return isSameIRType(X, Y);
  uint64_t M = A.getDataLayout().getTypeAllocSize(X);
  uint64_t N = B.getDataLayout().getTypeAllocSize(Y);
  return M == N || !M || !N;
}

static StringRef getAddressSpaceName(unsigned Space) {
  static constexpr StringRef Names[] = {"", "global ", "constant ", "local "};
  return Space < std::size(Names) ? Names[Space] : "";
}

static std::string printSourceType(const DIType *T) {
  if (!T)
    return "void";
  if (!T->getName().empty())
    return (T->getTag() == dwarf::DW_TAG_structure_type ? "struct " : "") +
           T->getName().str();
  auto *Derived = dyn_cast<DIDerivedType>(T);
  if (!Derived)
    return "<unnamed>";
  std::string Base = printSourceType(Derived->getBaseType());
  if (T->getTag() != dwarf::DW_TAG_pointer_type)
    return Base;
  unsigned Space = Derived->getDWARFAddressSpace().value_or(0);
  return getAddressSpaceName(Space).str() + Base + " *";
}

std::string opencl::printDeclaration(const GlobalObject &GO) {
  std::string Text;
  raw_string_ostream OS(Text);
  auto *F = dyn_cast<Function>(&GO);
  if (!F || !getSourceType(*F)) {
    OS << getAddressSpaceName(GO.getAddressSpace()) << *GO.getValueType();
    return Text;
  }
  DITypeRefArray Types = getSourceType(*F)->getTypeArray();
  if (F->getCallingConv() == CallingConv::SPIR_KERNEL)
    OS << "kernel ";
  OS << printSourceType(Types[0]) << ' ' << F->getSubprogram()->getName()
     << '(';
  interleaveComma(seq(1u, Types.size()), OS,
                  [&](unsigned I) { OS << printSourceType(Types[I]); });
  OS << ')';
  return Text;
}
