//===- OpenMPLoopBox.cpp - Non-rectangular loop nests ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPLoopBox.h"
#include "clang/Sema/Sema.h"

using namespace clang;

/// Stands a number in for an expression that failed, so that building goes on.
Expr *OMPLoopBox::check(Expr *E) {
  Invalid |= !E;
  return E ? E : number(0);
}

/// Sema converts an implicit cast by changing it, which must not happen to one
/// that other expressions share.
Expr *OMPLoopBox::enclose(Expr *E) {
  return new (S.Context) ParenExpr(Loc, Loc, E);
}

Expr *OMPLoopBox::number(uint64_t Value) {
  const QualType Ty = S.Context.LongLongTy;
  return IntegerLiteral::Create(S.Context, S.Context.MakeIntValue(Value, Ty),
                                Ty, Loc);
}

Expr *OMPLoopBox::convert(Expr *E, QualType Ty) {
  return check(
      S.BuildCStyleCastExpr(Loc, S.Context.getTrivialTypeSourceInfo(Ty, Loc),
                            Loc, enclose(E))
          .get());
}

Expr *OMPLoopBox::binary(BinaryOperatorKind Opcode, Expr *Left, Expr *Right) {
  Expr *E = check(
      S.BuildBinOp(/*S=*/nullptr, Loc, Opcode, enclose(Left), enclose(Right))
          .get());
  return E;
}

Expr *OMPLoopBox::choose(Expr *Condition, Expr *Then, Expr *Else) {
  Expr *E = check(S.ActOnConditionalOp(Loc, Loc, Condition, Then, Else).get());
  return E;
}

Expr *OMPLoopBox::variable() { return Capture(number(0)); }

/// The iterations of \p Loop, for the value that its parent's counter has.
Expr *OMPLoopBox::countRow(unsigned Loop) {
  const OMPBoxLoop &L = Loops[Loop];
  const QualType Ty = L.Counter->getType();
  const QualType Wide = S.Context.UnsignedLongLongTy;
  Expr *Low = Ty->isIntegerType() ? convert(L.Start, Ty) : L.Start;
  Expr *High = L.End;
  if (L.CountsDown)
    std::swap(Low, High);
  Expr *Distance = Ty->isIntegerType()
                       ? binary(BO_Sub, convert(High, Wide), convert(Low, Wide))
                       : convert(binary(BO_Sub, High, Low), Wide);
  Expr *Steps = binary(BO_Div, binary(BO_Sub, Distance, number(L.ExcludesEnd)),
                       convert(L.Step, Wide));
  // An iterator need not have more than the comparison that its loop uses.
  Expr *Runs =
      Ty->isRecordType()
          ? binary(BO_GE, binary(BO_Sub, High, Low), number(L.ExcludesEnd))
          : binary(L.ExcludesEnd ? BO_LT : BO_LE, Low, High);
  return choose(Runs,
                binary(BO_Add, convert(Steps, S.Context.LongLongTy), number(1)),
                number(0));
}

Expr *OMPLoopBox::advance(unsigned Loop, Expr *From, Expr *Steps) {
  const OMPBoxLoop &L = Loops[Loop];
  Expr *Value = binary(L.CountsDown ? BO_Sub : BO_Add, From,
                       binary(BO_Mul, Steps, L.Step));
  const QualType Ty = L.Counter->getType();
  return Ty->isIntegerType() ? convert(Value, Ty) : Value;
}

/// The largest or the least that \p Value is in any row of \p Loop.
Expr *OMPLoopBox::atExtreme(unsigned Loop, Expr *Value, bool Largest) {
  const std::optional<unsigned> Parent = Loops[Loop].Parent;
  if (!Parent)
    return Capture(Value);
  auto At = [&](Expr *End) {
    return Capture(binary(
        BO_Comma, binary(BO_Assign, Loops[*Parent].Counter, End), Value));
  };
  Expr *First = At(Extents[*Parent].Ends[0]);
  Expr *Second = At(Extents[*Parent].Ends[1]);
  return Capture(
      choose(binary(Largest ? BO_GT : BO_LT, First, Second), First, Second));
}

OMPLoopBox::OMPLoopBox(Sema &S, SourceLocation Loc, ArrayRef<OMPBoxLoop> Loops,
                       CaptureFn Capture)
    : S(S), Loc(Loc), Loops(Loops), Capture(Capture) {
  for (unsigned I = 0; I < Loops.size(); ++I) {
    const OMPBoxLoop &L = Loops[I];
    Extent New = {atExtreme(I, countRow(I), /*Largest=*/true), {}};
    if (llvm::any_of(Loops, [&](const OMPBoxLoop &Inner) {
          return Inner.Parent == I;
        })) {
      const QualType Ty = L.Counter->getType();
      New.Ends[0] = atExtreme(I, convert(L.Start, Ty), L.CountsDown);
      Expr *Limit = atExtreme(I, L.End, !L.CountsDown);
      New.Ends[1] =
          Capture(L.Parent ? convert(binary(L.CountsDown ? BO_Add : BO_Sub,
                                            Limit, number(L.ExcludesEnd)),
                                     Ty)
                           : advance(I, New.Ends[0],
                                     binary(BO_Sub, New.Slots, number(1))));
    }
    Extents.push_back(New);
  }
}

Expr *OMPLoopBox::isIteration(unsigned Loop, Expr *Slot) {
  return binary(BO_LT, Slot, countRow(Loop));
}

/// Runs the loops from \p Loop backwards, until an iteration sets \p Found.
Stmt *OMPLoopBox::search(unsigned Loop, unsigned Depth, Expr *OuterSlot,
                         Expr *Found) {
  if (Loop == Depth)
    return binary(BO_Assign, Found, binary(BO_Add, OuterSlot, number(1)));
  const OMPBoxLoop &L = Loops[Loop];
  Expr *Left = variable();
  SmallVector<Stmt *, 3> Body = {binary(BO_SubAssign, Left, number(1))};
  if (Extents[Loop].Ends[0])
    Body.push_back(binary(BO_Assign, L.Counter, advance(Loop, L.Start, Left)));
  Body.push_back(search(
      Loop + 1, Depth,
      binary(BO_Add, binary(BO_Mul, OuterSlot, getSlots(Loop)), Left), Found));
  Expr *GoesOn = binary(BO_LAnd, binary(BO_EQ, Found, number(0)),
                        binary(BO_GT, Left, number(0)));
  return new (S.Context) ForStmt(
      S.Context, binary(BO_Assign, Left, countRow(Loop)), GoesOn,
      /*condVar=*/nullptr, /*Inc=*/nullptr,
      CompoundStmt::Create(S.Context, Body, FPOptionsOverride(), Loc, Loc), Loc,
      Loc, Loc);
}

Expr *OMPLoopBox::findEnd(unsigned Depth) {
  Expr *Found = variable();
  Stmt *Statements[] = {binary(BO_Assign, Found, number(0)),
                        search(0, Depth, number(0), Found),
                        check(S.DefaultLvalueConversion(Found).get())};
  return Capture(new (S.Context) StmtExpr(
      CompoundStmt::Create(S.Context, Statements, FPOptionsOverride(), Loc,
                           Loc),
      S.Context.LongLongTy, Loc, Loc, /*TemplateDepth=*/0));
}

Expr *OMPLoopBox::findFinalValue(unsigned Loop) {
  // The search leaves the outer counters at the last row of this loop.
  findEnd(Loop);
  return Capture(advance(Loop, Loops[Loop].Start, countRow(Loop)));
}
