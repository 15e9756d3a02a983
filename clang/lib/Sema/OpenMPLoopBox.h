//===- OpenMPLoopBox.h - Non-rectangular loop nests -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A collapsed nest whose bounds depend on outer counters runs as a box: each
// loop gets as many slots as its longest row has iterations, and a slot past
// the end of its row is skipped. A bound is linear in one outer counter, so the
// longest row is at one end of that counter's range.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_SEMA_OPENMPLOOPBOX_H
#define LLVM_CLANG_LIB_SEMA_OPENMPLOOPBOX_H

#include "clang/AST/OperationKinds.h"
#include "clang/Basic/LLVM.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace clang {
class Expr;
class QualType;
class Sema;
class Stmt;

/// `for (Counter = Start; Counter < End; Counter += Step)`, or its like.
struct OMPBoxLoop {
  Expr *Counter = nullptr;
  Expr *Start = nullptr;
  Expr *End = nullptr;
  /// Positive, also in a loop that counts down.
  Expr *Step = nullptr;
  bool CountsDown = false;
  bool ExcludesEnd = false;
  /// The loop whose counter is in Start or End.
  std::optional<unsigned> Parent;
};

/// Builds the expressions that run a nest as a box. Counts are `long long`.
class OMPLoopBox {
public:
  /// Returns a variable that is given a value once, before the nest. While
  /// those values are computed, the counters are scratch variables.
  using CaptureFn = llvm::function_ref<Expr *(Expr *)>;

  OMPLoopBox(Sema &S, SourceLocation Loc, ArrayRef<OMPBoxLoop> Loops,
             CaptureFn Capture);

  /// Whether an expression could not be built, which has been diagnosed.
  bool isInvalid() const { return Invalid; }

  Expr *getSlots(unsigned Loop) const { return Extents[Loop].Slots; }

  /// Whether \p Slot of \p Loop is an iteration, given the outer counters.
  Expr *isIteration(unsigned Loop, Expr *Slot);

  /// Searches for the last iteration of the outer \p Depth loops, and returns
  /// the number of slots up to its end. A box that is cut there has a last
  /// slot that is an iteration, as `lastprivate` needs.
  Expr *findEnd(unsigned Depth);

  /// The value that running the nest in order leaves in the counter of \p Loop.
  Expr *findFinalValue(unsigned Loop);

private:
  struct Extent {
    Expr *Slots;
    /// No iteration has a counter outside these two. Null if no loop needs
    /// them.
    Expr *Ends[2];
  };

  Expr *check(Expr *E);
  Expr *enclose(Expr *E);
  Expr *number(uint64_t Value);
  Expr *convert(Expr *E, QualType Ty);
  Expr *binary(BinaryOperatorKind Opcode, Expr *Left, Expr *Right);
  Expr *choose(Expr *Condition, Expr *Then, Expr *Else);
  Expr *variable();

  Expr *countRow(unsigned Loop);
  Expr *advance(unsigned Loop, Expr *From, Expr *Steps);
  Expr *atExtreme(unsigned Loop, Expr *Value, bool Largest);
  Stmt *search(unsigned Loop, unsigned Depth, Expr *OuterSlot, Expr *Found);

  Sema &S;
  SourceLocation Loc;
  SmallVector<OMPBoxLoop, 4> Loops;
  CaptureFn Capture;
  SmallVector<Extent, 4> Extents;
  bool Invalid = false;
};

} // namespace clang

#endif // LLVM_CLANG_LIB_SEMA_OPENMPLOOPBOX_H
