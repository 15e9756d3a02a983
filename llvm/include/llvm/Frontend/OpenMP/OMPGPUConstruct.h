//===- OMPGPUConstruct.h - Reductions, described in IR ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A front end does not know which strategy an item should get: that depends on
// what the construct's code does with it, through any calls, and on the shared
// memory that the kernel's other constructs take. So it only describes each
// construct, by calls that OpenMPReductionsPass replaces:
//
//   %construct = call ptr @__omp_reduction_begin(scope, ...)
//   %copy = call ptr @__omp_reduction_item(%construct, %original, ...)
//   ...                                ; the construct's code, which uses %copy
//   call void @__omp_reduction_end(%construct)
//
// Code for a host has such calls only for its reproducible sums.
//
// In each function that takes a builder, that is at the end of a block without
// a terminator, on entry and on return.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPGPUCONSTRUCT_H
#define LLVM_FRONTEND_OPENMP_OMPGPUCONSTRUCT_H

#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"
#include "llvm/Frontend/OpenMP/OMPRuntimeCalls.h"
#include "llvm/IR/DebugLoc.h"

namespace llvm {
class IRBuilderBase;

namespace omp::gpu {

/// One list item of a reduction clause.
struct ListItem {
  /// For remarks, which point at Location. An item without a name gets none.
  StringRef Name;
  DebugLoc Location;
  ItemDescription Description;
  Value *Original = nullptr;
  /// Whether each thread of the region has an original of its own, and all of
  /// them are to get the result.
  bool OriginalIsReplicated = false;
  /// The number of elements, an i64. It overrides that of the description.
  Value *Length = nullptr;
  /// The type of an element that is a number.
  Type *NumberType = nullptr;
  /// `void (ptr Element, ptr OriginalElement)`. A reproducible sum has none of
  /// these functions.
  Function *Initializer = nullptr;
  /// Whether that uses its second parameter.
  bool InitializerReadsOriginal = false;
  /// `void (ptr Out, ptr In)`, which folds one element into another.
  Function *Combiner = nullptr;
  /// `void (ptr Element)`, or null.
  Function *Destructor = nullptr;
  /// What the construct's code is to use in place of the original.
  Value *Private = nullptr;
};

/// What the calls that belong to a construct have in common.
template <typename Derived> class ConstructPart : public CallInst {
  friend Derived;
  ConstructPart() = delete;

public:
  static bool classof(const Value *V) {
    return isCallOf(V, Derived::getCalleeName());
  }
};

class ItemCall;

/// The start of a construct. All threads of its scope must get there.
class BeginCall : public ConstructPart<BeginCall> {
public:
  static StringRef getCalleeName() { return "__omp_reduction_begin"; }

  Scope getScope() const;
  /// Also says that the construct has no parallel region inside.
  void setScope(Scope Who);
  Purpose getPurpose() const;
  SmallVector<ItemCall *, 2> getItems();
  ConstructDescription describe();

  /// The calls that are a \p View and belong to this construct.
  template <typename View> SmallVector<View *, 2> getParts() {
    SmallVector<View *, 2> Parts;
    for (User *U : users())
      if (auto *Part = dyn_cast<View>(U))
        Parts.push_back(Part);
    return Parts;
  }
};

/// Returns the calling thread's private copy of an item.
class ItemCall : public ConstructPart<ItemCall> {
public:
  static StringRef getCalleeName() { return "__omp_reduction_item"; }

  BeginCall *getConstruct() const;
  ListItem describe() const;
  const Use &getOriginalUse() const;
  void setOriginalIsReplicated();
  /// Say that the code now uses the copy as an array of accumulators.
  void setAccumulators(SumForm Form, bool IsInnerSum);
};

/// Returns an i1: whether the calling thread has copies, and runs the code.
struct TakesPartCall : ConstructPart<TakesPartCall> {
  static StringRef getCalleeName() { return "__omp_reduction_takes_part"; }
};

/// Return an i32 in a parallel kernel: how many threads of a team take part,
/// and how many teams. All teams do unless the kernel has a NumTeamsCall.
struct NumThreadsCall : ConstructPart<NumThreadsCall> {
  static StringRef getCalleeName() { return "__omp_reduction_num_threads"; }
};
struct NumTeamsCall : ConstructPart<NumTeamsCall> {
  static StringRef getCalleeName() { return "__omp_reduction_num_teams"; }
};

struct EndCall : ConstructPart<EndCall> {
  static StringRef getCalleeName() { return "__omp_reduction_end"; }
};

/// Returns shared memory for a scan, which the team may use until it has left
/// the scan through a barrier.
struct ScanMemoryCall : ConstructPart<ScanMemoryCall> {
  static StringRef getCalleeName() { return "__omp_scan_memory"; }

  uint64_t getBytes() const;
  Align getAlignment() const;
};

/// Holds the text of a remark about the plan of a loop.
struct NoteCall : ConstructPart<NoteCall> {
  static StringRef getCalleeName() { return "__omp_plan_note"; }

  StringRef getText() const;
  bool isMissed() const;
};

/// Start a construct, and set each item's Private. \p MayFork is as in
/// ConstructDescription. Threads without copies jump from here to
/// endReduction, so no value that is made in between may be used after it.
BeginCall *beginReduction(IRBuilderBase &B, MutableArrayRef<ListItem> Items,
                          Scope Who, Purpose Why, bool MayFork);

/// Fold the copies into the originals if that is their purpose, and end them.
void endReduction(IRBuilderBase &B, BeginCall &Construct);

/// How many threads of a team, and how many teams, run the loop that is all of
/// a parallel kernel. Both are i32. Calling the second lets teams stay idle.
Value *emitNumActiveThreads(IRBuilderBase &B);
Value *emitNumActiveTeams(IRBuilderBase &B);

Value *emitScanMemory(IRBuilderBase &B, uint64_t Bytes, Align Alignment);

/// Have -Rpass=openmp-opt print \p Text at the builder's location, or
/// -Rpass-missed=openmp-opt if \p IsMissed.
void emitNote(IRBuilderBase &B, const Twine &Text, bool IsMissed = false);

/// Whether a construct in \p F may run on fewer threads than it is met by.
bool mayIdleThreads(const Function &F);

/// The shared memory of the functions that one ReductionsPlan is for.
struct SharedMemory {
  /// Make the variables in \p M. If \p IsForAnyKernel, a link merges them with
  /// other modules' that have the same purpose and size.
  SharedMemory(Module &M, const ReductionsPlan &Plan, bool IsForAnyKernel);

  Constant *Exchange;
  /// For each scope.
  SmallVector<Constant *> Bins;
};

/// Replace the calls of \p Construct by the code for \p Plans. The updates of
/// items that get bins must be atomic already: see emitBinUpdate.
void lowerConstruct(BeginCall &Construct, ArrayRef<ItemPlan> Plans,
                    const SharedMemory &Memory);

/// Likewise for a host, where all items are sums with own accumulators. Any
/// scope but Thread stands for the team, or in `teams` for the league.
void lowerConstructForHost(BeginCall &Construct);

} // namespace omp::gpu
} // namespace llvm

#endif // LLVM_FRONTEND_OPENMP_OMPGPUCONSTRUCT_H
