//===- OpenMPArrayAccesses.cpp - Follow a private array -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The address of a private array gets to a parallel region through memory: in a
// variable or a Fortran descriptor, whose address is in the list of the
// region's arguments. So the search follows each value with a path. An empty
// path means that the value points into the array. Otherwise, the first step is
// the offset at which the value, or the memory that it points to, holds a
// pointer that the rest of the path applies to.
//
//===----------------------------------------------------------------------===//

#include "OpenMPArrayAccesses.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include <set>

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

/// How many pointers may lead to an array. This also ends a cycle.
static constexpr size_t MaxPathLength = 8;

static bool isSameReduction(const ListItem &A, const ListItem &B) {
  return A.NumberType == B.NumberType &&
         A.Description.Combiner == B.Description.Combiner &&
         A.Description.Element == B.Description.Element;
}

/// The operand with the region of \p I, if that is a host's fork. The operands
/// after it are the region's, after its two thread numbers.
static Use *getHostRegion(Instruction &I) {
  constexpr unsigned Position = 2;
  return isCallOf(&I, OMPRTL___kmpc_fork_call) ||
                 isCallOf(&I, OMPRTL___kmpc_fork_teams) ||
                 isCallOf(&I, OMPRTL___kmpc_fork_call_if)
             ? &I.getOperandUse(Position)
             : nullptr;
}

Function *gpu::getForkedRegion(Instruction &I) {
  if (const auto *Fork = dyn_cast<ForkCall>(&I))
    return Fork->getRegion();
  const Use *Region = getHostRegion(I);
  return Region ? dyn_cast<Function>(Region->get()) : nullptr;
}

bool gpu::isOnlyStart(Instruction &Fork, const Function &Region) {
  return isa<ForkCall>(Fork) ? count_if(Region.users(), IsaPred<ForkCall>) == 1
                             : Region.hasOneUse();
}

int64_t gpu::getMemberOffset(const DataLayout &DL, Type *Aggregate,
                             ArrayRef<unsigned> Indices) {
  IRBuilder<> B(Aggregate->getContext());
  SmallVector<Value *> Operands = {B.getInt32(0)};
  for (const unsigned Index : Indices)
    Operands.push_back(B.getInt32(Index));
  return DL.getIndexedOffsetInType(Aggregate, Operands);
}

namespace {

class AccessFinder {
  using Path = std::vector<int64_t>;

public:
  explicit AccessFinder(ItemCall &Item)
      : Item(Item), DL(Item.getDataLayout()) {}

  ArrayAccesses run() {
    follow(&Item, {});
    while (!Pending.empty()) {
      const auto [V, Steps] = Pending.pop_back_val();
      for (Use &U : V->uses())
        if (!(Steps.empty() ? visitArray(U) : visitHolder(U, Steps)) &&
            !visitAny(U, Steps))
          Result.Escapes.insert(cast<Instruction>(U.getUser()));
    }
    // What may be the array or something else cannot be made atomic.
    for (const auto &[Merge, Input] : MergedPointers)
      if (!isa<UndefValue>(Input) && !Followed.contains(Input))
        Result.Escapes.insert(Merge);
    return std::move(Result);
  }

private:
  void follow(Value *V, const Path &Steps) {
    Followed.insert(V);
    if (Seen.insert({V, Steps}).second)
      Pending.push_back({V, Steps});
  }

  static Path shift(Path Steps, int64_t Distance) {
    Steps.front() += Distance;
    return Steps;
  }

  static Path prepend(int64_t Offset, Path Steps) {
    Steps.insert(Steps.begin(), Offset);
    return Steps;
  }

  bool covers(Type *Ty, int64_t Offset) const {
    return Offset >= 0 &&
           static_cast<uint64_t>(Offset) < DL.getTypeStoreSize(Ty);
  }

  /// The path of an aggregate or of memory that has \p V at its start.
  static Path getHoldingPath(const Value *V, const Path &Steps) {
    return V->getType()->isPointerTy() ? prepend(0, Steps) : Steps;
  }

  /// Follow \p Part, which is taken from the start of what \p Steps is for.
  bool followPart(Value *Part, const Path &Steps) {
    if (!covers(Part->getType(), Steps.front()))
      return true;
    if (Part->getType()->isAggregateType())
      follow(Part, Steps);
    else if (Part->getType()->isPointerTy() && !Steps.front())
      follow(Part, Path(Steps.begin() + 1, Steps.end()));
    else
      return false;
    return true;
  }

  /// Follow the variable that \p Address is in. All of its uses can be seen.
  bool followVariable(Value *Address, const Path &Steps) {
    APInt Offset(DL.getIndexTypeSizeInBits(Address->getType()), 0);
    Value *Variable = Address->stripAndAccumulateConstantOffsets(
        DL, Offset, /*AllowNonInbounds=*/true);
    if (Steps.size() > MaxPathLength ||
        !(isa<AllocaInst>(Variable) ||
          isCallOf(Variable, OMPRTL___kmpc_alloc_shared)))
      return false;
    follow(Variable, shift(Steps, Offset.getSExtValue()));
    return true;
  }

  /// Each visitor returns whether it understands the use.
  bool visitArray(Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (auto *Offset = dyn_cast<GetElementPtrInst>(I)) {
      Result.Offsets.insert(Offset);
      follow(I, {});
    } else if (isa<PHINode, SelectInst>(I)) {
      follow(I, {});
      for (Value *Input : drop_begin(I->operands(), isa<SelectInst>(I)))
        MergedPointers.push_back({I, Input});
    } else if (auto *Load = dyn_cast<LoadInst>(I); Load && Load->isSimple()) {
      Result.Loads.insert(Load);
    } else if (auto *Store = dyn_cast<StoreInst>(I);
               Store && Store->isSimple() &&
               U.getOperandNo() == StoreInst::getPointerOperandIndex()) {
      Result.Stores.insert(Store);
    } else if (auto *Inner = dyn_cast<ItemCall>(I);
               Inner && &U == &Inner->getOriginalUse() &&
               isSameReduction(Item.describe(), Inner->describe())) {
      Result.InnerItems.insert(Inner);
    } else {
      return isa<PtrToIntInst>(I) && visitNumber(*I);
    }
    return true;
  }

  /// The length of a section is the difference of two addresses.
  bool visitNumber(Instruction &Address) {
    for (User *U : Address.users()) {
      auto *Distance = cast<Instruction>(U);
      if (Distance->getOpcode() != Instruction::Sub)
        return false;
      Result.Distances.insert(Distance);
      for (Value *End : Distance->operands()) {
        auto *Number = dyn_cast<PtrToIntInst>(End);
        MergedPointers.push_back(
            {Distance, Number ? Number->getPointerOperand() : End});
      }
    }
    return true;
  }

  bool visitHolder(Use &U, const Path &Steps) {
    auto *I = cast<Instruction>(U.getUser());
    if (auto *Address = dyn_cast<GetElementPtrInst>(I)) {
      APInt Offset(DL.getIndexTypeSizeInBits(I->getType()), 0);
      if (!Address->accumulateConstantOffset(DL, Offset))
        return false;
      follow(I, shift(Steps, -Offset.getSExtValue()));
      return true;
    }
    if (isa<LoadInst>(I))
      return followPart(I, Steps);
    if (auto *Extract = dyn_cast<ExtractValueInst>(I))
      return followPart(
          I, shift(Steps,
                   -getMemberOffset(DL, U->getType(), Extract->getIndices())));
    if (auto *Insert = dyn_cast<InsertValueInst>(I);
        Insert && U.get() == Insert->getAggregateOperand()) {
      if (!covers(Insert->getInsertedValueOperand()->getType(),
                  Steps.front() -
                      getMemberOffset(DL, I->getType(), Insert->getIndices())))
        follow(I, Steps);
      return true;
    }
    if (auto *Store = dyn_cast<StoreInst>(I);
        Store && U.getOperandNo() == StoreInst::getPointerOperandIndex()) {
      if (covers(Store->getValueOperand()->getType(), Steps.front()))
        MergedPointers.push_back({Store, Store->getValueOperand()});
      return true;
    }
    if (auto *Copy = dyn_cast<MemTransferInst>(I)) {
      const auto *Length = dyn_cast<ConstantInt>(Copy->getLength());
      if (Steps.front() < 0 ||
          (Length && Length->getSExtValue() <= Steps.front()))
        return true;
      if (&U == &Copy->getRawSourceUse())
        return followVariable(Copy->getRawDest(), Steps);
      MergedPointers.push_back({Copy, Copy->getRawSource()});
      return true;
    }
    if (auto *Fork = dyn_cast<ForkCall>(I);
        Fork && &U == &Fork->getArgumentsUse())
      return followIntoRegion(*Fork, Steps.front() / DL.getPointerSize(),
                              Path(Steps.begin() + 1, Steps.end()));
    return I->isLifetimeStartOrEnd() || isCallOf(I, OMPRTL___kmpc_free_shared);
  }

  /// Follow the argument at \p Position among those that \p Fork passes on.
  bool followIntoRegion(CallInst &Fork, uint64_t Position, const Path &Steps) {
    Function *Region = getForkedRegion(Fork);
    const uint64_t Index = ForkCall::FirstRegionParameter + Position;
    if (!Region || Region->isDeclaration() || Index >= Region->arg_size() ||
        !Region->getArg(Index)->getType()->isPointerTy() ||
        !isOnlyStart(Fork, *Region))
      return false;
    Result.Forks[&Fork] = Region;
    follow(Region->getArg(Index), Steps);
    return true;
  }

  bool visitAny(Use &U, const Path &Steps) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<AddrSpaceCastInst>(I)) {
      follow(I, Steps);
      return true;
    }
    if (auto *Store = dyn_cast<StoreInst>(I))
      return U.getOperandNo() != StoreInst::getPointerOperandIndex() &&
             followVariable(Store->getPointerOperand(),
                            getHoldingPath(U.get(), Steps));
    if (auto *Insert = dyn_cast<InsertValueInst>(I)) {
      follow(I, shift(getHoldingPath(U.get(), Steps),
                      getMemberOffset(DL, I->getType(), Insert->getIndices())));
      return true;
    }
    if (const Use *Region = getHostRegion(*I)) {
      const bool HasCondition = isCallOf(I, OMPRTL___kmpc_fork_call_if);
      return followIntoRegion(*cast<CallInst>(I),
                              &U - Region - 1 - HasCondition, Steps);
    }
    // A sanitizer checks the address, and does not access its memory.
    return isa<ICmpInst>(I) || I->hasMetadata(LLVMContext::MD_nosanitize);
  }

  ItemCall &Item;
  const DataLayout &DL;
  ArrayAccesses Result;
  std::set<std::pair<Value *, Path>> Seen;
  SmallPtrSet<Value *, 32> Followed;
  SmallVector<std::pair<Value *, Path>> Pending;
  /// Instructions that put a value where the array's address is, too.
  SmallVector<std::pair<Instruction *, Value *>> MergedPointers;
};

} // namespace

ArrayAccesses gpu::findAccesses(ItemCall &Item) {
  return AccessFinder(Item).run();
}

bool gpu::mayBeWrittenBetween(const Instruction &From, const Instruction &To,
                              const ArrayAccesses &Accesses,
                              function_ref<bool(StoreInst &)> Spares) {
  auto Writes = [&](Instruction *I) {
    if (auto *Store = dyn_cast<StoreInst>(I))
      return Accesses.Stores.contains(Store) && !(Spares && Spares(*Store));
    return Accesses.Forks.contains(dyn_cast<CallInst>(I)) ||
           Accesses.InnerItems.contains(dyn_cast<ItemCall>(I));
  };
  SmallPtrSet<const BasicBlock *, 8> Visited;
  SmallVector<const Instruction *> Pending = {&To};
  while (!Pending.empty()) {
    const Instruction *Later = Pending.pop_back_val();
    auto *I = const_cast<Instruction *>(Later->getPrevNode());
    for (; I && I != &From; I = I->getPrevNode())
      if (Writes(I))
        return true;
    if (!I)
      for (const BasicBlock *Earlier : predecessors(Later->getParent()))
        if (Earlier->getTerminator() != &From && Visited.insert(Earlier).second)
          Pending.push_back(Earlier->getTerminator());
  }
  return false;
}
