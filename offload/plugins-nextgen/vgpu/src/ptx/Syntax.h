//===- Syntax.h - PTX as it is written --------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tree refers to the text that it was parsed from. It knows the grammar of
// PTX and none of its instructions.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_PTX_SYNTAX_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_PTX_SYNTAX_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace llvm::omp::target::vgpu::ptx {

/// A type such as `.u32`, `.bf16x2` or `.pred`.
struct DataType {
  enum Family { Bits, Unsigned, Signed, Real, BFloat };
  Family Is = Bits;
  /// The bits of one of the packed elements. A predicate has one.
  unsigned Width = 0;
  unsigned NumPacked = 1;

  /// \p Name has no dot.
  static std::optional<DataType> parse(StringRef Name);

  bool isReal() const { return Is == Real || Is == BFloat; }
  bool isSigned() const { return Is == Signed; }
  unsigned getBits() const { return Width * NumPacked; }
};

struct Operand {
  enum Form {
    /// A register, variable, function or label, with Number added.
    Symbol,
    Integer,
    /// Number holds the bits.
    Float,
    Double,
    /// `[Name + Number]`, where Name may be empty.
    Address,
    /// `{a, b}`, `(a, b)` or `a|b`.
    List,
    /// In an initializer, `0xFF00(Name + Number)`: one byte of an address.
    ByteOfAddress,
  };
  Form Is = Symbol;
  StringRef Name;
  uint64_t Number = 0;
  /// `!p`.
  bool IsNegated = false;
  std::vector<Operand> Elements;
};

enum class Linkage { Internal, Visible, Weak, Extern };
enum class Space { Generic, Register, Parameter, Local, Shared, Global, Const };

/// \p Name has no dot.
std::optional<Space> parseSpace(StringRef Name);

struct Variable {
  StringRef Name;
  Linkage Link = Linkage::Internal;
  Space Where = Space::Register;
  DataType Element;
  uint64_t Alignment = 0;
  /// The elements of an array. Zero if its declaration leaves that open.
  std::optional<uint64_t> Length;
  /// `%r<N>` declares the registers %r0, %r1 and so on.
  bool IsRange = false;
  std::vector<Operand> Initializer;

  uint64_t getSize() const {
    return Element.getBits() / 8 * Length.value_or(1);
  }
};

struct Block;

struct Statement {
  enum Form { Instruction, Label, Scope };
  Form Is = Instruction;
  /// The opcode with its modifiers, or the label.
  StringRef Name;
  std::optional<Operand> Guard;
  std::vector<Operand> Operands;
  std::unique_ptr<Block> Inner;
  /// From the last `.loc`. The line is zero if there is none.
  unsigned File = 0;
  unsigned Line = 0;
};

/// What stands between braces.
struct Block {
  std::vector<Variable> Variables;
  std::vector<Statement> Statements;
};

struct Routine {
  StringRef Name;
  Linkage Link = Linkage::Internal;
  bool IsKernel = false;
  std::optional<Variable> Result;
  std::vector<Variable> Parameters;
  /// From `.maxntid` or `.reqntid`, or zero.
  uint64_t MaxThreads = 0;
  std::optional<Block> Body;
};

struct Unit {
  std::vector<Variable> Variables;
  std::vector<Routine> Routines;
  /// Each alias, and the function that it stands for.
  std::vector<std::pair<StringRef, StringRef>> Aliases;
  DenseMap<unsigned, std::string> Files;
};

Expected<Unit> parseUnit(StringRef Text);

/// Parse the statements of inline assembly.
Expected<Block> parseStatements(StringRef Text);

} // namespace llvm::omp::target::vgpu::ptx

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_PTX_SYNTAX_H
