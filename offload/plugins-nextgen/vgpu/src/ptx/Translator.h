//===- Translator.h - A function of PTX as IR -------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Registers and parameters become stack slots, which SROA promotes afterwards.
// An instruction takes its modifiers from the opcode one by one. If it leaves
// any, or misses an operand, it counts as unknown and its IR is taken back.
//
// The meaning of each instruction is that of the PTX ISA's pseudocode.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_PTX_TRANSLATOR_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_PTX_TRANSLATOR_H

#include "Syntax.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace llvm::omp::target::vgpu::ptx {

/// A scalar is passed as an integer. An array is passed by its address, and one
/// that is returned by an address that comes before the other parameters.
FunctionType *getFunctionType(const Variable *Result,
                              ArrayRef<const Variable *> Parameters,
                              LLVMContext &Context);

class Translator {
public:
  /// Gives the debug location of a statement.
  using Locator = function_ref<DebugLoc(const Statement &)>;

  /// \p F has no body yet.
  explicit Translator(Function &F, Locator Locate = nullptr);

  /// Give the function the body of \p Code.
  Error translateRoutine(const Routine &Code);

  /// Give the function the body \p Code, where \p Registers start with the
  /// values given, or none. The first \p NumOutputs of them are its result.
  Error translateAssembly(const Block &Code,
                          ArrayRef<std::pair<Type *, Value *>> Registers,
                          unsigned NumOutputs);

  bool knewEveryInstruction() const { return !HasUnknown; }

private:
  struct Symbol {
    /// A label's block, a register's slot, or a variable's address.
    Value *Place = nullptr;
    const Variable *Declaration = nullptr;
    bool IsRegister = false;
  };
  struct Scope {
    StringMap<Symbol> Symbols;
    /// The registers of a range get their slots when they are first used.
    StringMap<Type *> Ranges;
  };

  // Translator.cpp: names, operands and control flow.

  AllocaInst *allocate(Type *Ty, uint64_t Alignment = 0);
  Error declare(const Variable &V);
  Symbol find(StringRef Name);
  Error translateBlock(const Block &Code);
  void translateStatement(const Statement &S);
  void translateInstruction(const Statement &S);
  void continueIn(BasicBlock *Next);
  void finish();
  bool translateControl();
  void translateCall();

  /// Mark the instruction as unknown.
  void refuse() { IsRefused = true; }
  bool take(StringRef Modifier);
  /// Take the first of \p Choices that the opcode has, or return "".
  StringRef takeOneOf(ArrayRef<StringRef> Choices);
  DataType takeType();
  Space takeSpace();

  const Operand &operand(unsigned Index);
  unsigned getNumOperands() const { return Current->Operands.size(); }
  /// A float of 16 bits is an integer here.
  Type *getType(DataType T);
  Value *read(const Operand &From, Type *Ty);
  Value *read(unsigned Index, Type *Ty) { return read(operand(Index), Ty); }
  Value *readWord(unsigned Index) { return read(Index, B.getInt32Ty()); }
  Value *readSpecialRegister(StringRef Name);
  /// A register that is wider than \p V gets zeros above it, or its sign.
  void write(const Operand &To, Value *V, bool IsSigned = false);
  void writeResult(Value *V) { write(operand(0), V); }

  /// Call `llvm.nvvm.` \p Name.
  Value *callNVVM(const Twine &Name, Type *Ty,
                  ArrayRef<Value *> Arguments = {});

  // Each of these returns false if the opcode is not of its kind.

  // Integers.cpp
  bool translateInteger();
  Value *computeInteger(DataType T);
  Value *computeSum(DataType T);
  Value *computeBits(DataType T);
  Value *extractField(DataType T);
  bool translateComparison();
  Value *combineWithPredicate(StringRef Operation, Value *Holds);

  // Reals.cpp
  bool translateReal();
  Value *readReal(unsigned Index, DataType T, unsigned Element = 0);
  Value *encodeReal(Value *X, DataType T);
  Value *computeReal(ArrayRef<Value *> X, StringRef Rounding);
  Value *applyClamps(Value *X);
  void translateClassTest();
  void translateConversion();
  Value *convertToReal(unsigned Index, DataType From, DataType To);
  Value *roundToIntegral(Value *X);

  // Memory.cpp
  bool translateMemory();
  Value *getPointer(Value *Address, Space Where);
  Value *getPointer(const Operand &Address, Space Where);
  std::pair<AtomicOrdering, SyncScope::ID> takeOrdering();
  void translateMove();
  void translateAccess(bool IsLoad);
  void translateAtomic(bool HasResult);
  void translateAddressCast();
  void translateFence();

  // Collectives.cpp
  bool translateCollective();
  void translateBarrier();
  void translateShuffle();

  Function &F;
  IRBuilder<> B;
  Locator Locate;
  SmallVector<Scope, 4> Scopes;
  BasicBlock *Exit;
  /// The flag that `.cc` sets.
  AllocaInst *Carry = nullptr;
  DenseMap<BasicBlock *, unsigned> NumInstructions;
  bool HasUnknown = false;

  const Statement *Current = nullptr;
  StringRef Opcode;
  SmallVector<StringRef, 6> Modifiers;
  bool IsRefused = false;
};

} // namespace llvm::omp::target::vgpu::ptx

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_PTX_TRANSLATOR_H
