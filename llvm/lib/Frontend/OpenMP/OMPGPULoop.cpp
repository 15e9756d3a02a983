//===- OMPGPULoop.cpp - Worksharing loops on GPUs -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `distribute` and `for` as one loop nest inside the parallel region, so that a
// thread keeps its partial results in registers across all of its team's
// chunks. The iterations go where DeviceRTL's static schedules would put them:
// two loops with the same schedule agree, whichever way each was emitted.
//
// All arithmetic is on 64 bits, so a trip count near the limit of a 32-bit
// counter cannot wrap.
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPGPULoop.h"
#include "OMPGPUMemory.h"
#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

namespace {

/// The iterations [Begin, End).
struct Range {
  Value *Begin;
  Value *End;
};

/// One of the teams or threads that share a range.
struct Member {
  Value *Id;
  Value *Count;
};

class LoopEmitter {
public:
  LoopEmitter(IRBuilderBase &B, const LoopDescription &Loop,
              const LoopPlan &Plan, const LoopValues &Values,
              function_ref<void(Value *)> Body)
      : B(B), Loop(Loop), Plan(Plan), Values(Values), Body(Body) {}

  void emit() {
    Value *TripCount = Values.TripCount;
    const Range All = {B.getInt64(0), TripCount};
    const Member Thread = getThread();
    TeamSize = Thread.Count;
    ThreadChunk = emitChunkSize(Plan.ToThreads, Values.ThreadChunk);
    TeamChunk = emitChunkSize(Plan.ToTeams, Values.TeamChunk);
    if (!Loop.Distribute) {
      shareAmongThreads(All, Thread);
      return;
    }

    const Member Team = getTeam();
    if (Plan.GridStride) {
      shareAmongThreads(
          All,
          {B.CreateNUWAdd(B.CreateNUWMul(Team.Id, Thread.Count), Thread.Id),
           B.CreateNUWMul(Team.Count, Thread.Count)});
    } else if (TeamChunk && dealsSingleIterations()) {
      emitRows(All, Team, Thread);
    } else {
      share(All, Team, TeamChunk, "omp.team.chunk",
            [&](Range Part) { shareAmongThreads(Part, Thread); });
    }
  }

private:
  Member getMember(Primitive Id, Value *Count) {
    return {B.CreateZExt(emitPrimitive(B, Id), B.getInt64Ty()),
            B.CreateZExt(Count, B.getInt64Ty())};
  }

  Value *getRunTimeChunk() {
    // On a host, the entry block is still outside the parallel region.
    auto Allocate = [&](const Twine &Name) -> Value * {
      if (Loop.WaveSize)
        return createTemporary(B, WordSize, Align(WordSize), Name);
      return B.CreateAlloca(B.getInt32Ty(), nullptr, Name);
    };
    Value *Kind = Allocate("omp.schedule.kind");
    Value *Chunk = Allocate("omp.schedule.chunk");
    B.CreateCall(getModule(B).getOrInsertFunction(
                     getRuntimeName(OMPRTL_omp_get_schedule), B.getVoidTy(),
                     B.getPtrTy(), B.getPtrTy()),
                 {Kind, Chunk});
    // Those of omp_sched_t, whose upper bits are modifiers.
    constexpr unsigned Dynamic = 2, Guided = 3, Kinds = 0xFF;
    Kind = B.CreateAnd(B.CreateLoad(B.getInt32Ty(), Kind), Kinds);
    IsOnDemand = B.CreateICmpULE(B.CreateSub(Kind, B.getInt32(Dynamic)),
                                 B.getInt32(Guided - Dynamic));
    return B.CreateSExt(B.CreateLoad(B.getInt32Ty(), Chunk), B.getInt64Ty());
  }

  /// The size of the chunks that are dealt in turn, or null for one part each.
  Value *emitChunkSize(Dealing How, Value *OfClause) {
    switch (How) {
    case Dealing::Evenly:
      return nullptr;
    case Dealing::Singly:
      return B.getInt64(1);
    case Dealing::ByClause:
      assert(OfClause && "The clause has no chunk size");
      return OfClause;
    case Dealing::OnDemand:
      IsOnDemand = B.getTrue();
      return OfClause ? OfClause : B.getInt64(1);
    case Dealing::ByRunTimeSchedule:
      return getRunTimeChunk();
    case Dealing::ByTeamSize:
      return B.CreateZExt(emitPrimitive(B, Primitive::BlockSize),
                          B.getInt64Ty());
    }
    llvm_unreachable("unknown dealing");
  }

  Member getThreadOnHost() {
    auto Get = [&](StringRef Name) {
      Module &M = *B.GetInsertBlock()->getModule();
      return B.CreateZExt(
          B.CreateCall(M.getOrInsertFunction(Name, B.getInt32Ty())),
          B.getInt64Ty());
    };
    return {Get("omp_get_thread_num"), Get("omp_get_num_threads")};
  }

  Member getThread() {
    if (!Loop.Workshare)
      return {B.getInt64(0), B.getInt64(1)};
    if (!Loop.WaveSize)
      return getThreadOnHost();
    if (Loop.Kernel == KernelKind::Parallel && Loop.IsAllOfKernel)
      return getMember(Primitive::ThreadId, emitNumActiveThreads(B));
    return getMember(Primitive::RegionThreadId,
                     emitPrimitive(B, Primitive::RegionSize));
  }

  Member getTeam() {
    if (!Loop.WaveSize)
      return {Values.HostTeam, Values.NumHostTeams};
    return getMember(Primitive::TeamId,
                     Plan.TeamsMayIdle ? emitNumActiveTeams(B)
                                       : emitPrimitive(B, Primitive::NumTeams));
  }

  bool dealsSingleIterations() const {
    return Plan.ToThreads == Dealing::Singly;
  }

  /// Run every \p Step'th iteration of \p R.
  void emitStrided(Range R, Value *Step) {
    emitBatchedFor(B, R.Begin, R.End, Step, Plan.Batch, "omp.iteration", Body);
  }

  /// Call a function that OpenMPLoopTilesPass replaces. Until then it returns
  /// one, which weak linkage keeps from the optimizer.
  CallInst *emitOpenCall(StringRef Name, ArrayRef<Value *> Arguments) {
    Module &M = *B.GetInsertBlock()->getModule();
    Function *F = M.getFunction(Name);
    if (!F) {
      const SmallVector<Type *> Parameters(Arguments.size(), B.getInt64Ty());
      F = Function::Create(FunctionType::get(B.getInt64Ty(), Parameters, false),
                           GlobalValue::WeakAnyLinkage, Name, M);
      F->setVisibility(GlobalValue::HiddenVisibility);
      F->addFnAttr(Attribute::NoInline);
      F->setDoesNotAccessMemory();
      F->setDoesNotThrow();
      F->setNoSync();
      F->addRetAttr(Attribute::NoUndef);
      F->setWillReturn();
      addAssumptions(*F, {"omp_no_openmp"});
      IRBuilder<>(BasicBlock::Create(B.getContext(), "entry", F))
          .CreateRet(B.getInt64(1));
    }
    return B.CreateCall(F, Arguments);
  }

  /// Run the whole tiles of \p R, and return the first iteration after them.
  Value *emitTiles(Range R, Member Thread) {
    Value *TripCount = B.CreateNUWSub(R.End, R.Begin);
    Value *Lanes =
        Plan.Tiles == Tiling::ByWarp ? B.getInt64(Loop.WaveSize) : TeamSize;
    const Function *Earlier =
        getModule(B).getFunction(TileSizeCall::getCalleeName());
    Value *LoopId = B.getInt64(Earlier ? Earlier->getNumUses() : 0);
    CallInst *Size = emitOpenCall(TileSizeCall::getCalleeName(), LoopId);
    Size->addRangeRetAttr({APInt(64, 1), APInt(64, MaxTileSize + 1)});
    auto RoundDown = [&](Value *V, Value *PowerOfTwo) {
      return B.CreateAnd(V, B.CreateNeg(PowerOfTwo));
    };
    // The threads past the grid's last whole warp sit out, and all do in a
    // team whose size is no power of two.
    Value *LaneMask = B.CreateSub(Lanes, B.getInt64(1));
    Value *NumThreads =
        B.CreateSelect(B.CreateIsNull(B.CreateAnd(Lanes, LaneMask)),
                       RoundDown(Thread.Count, Lanes), B.getInt64(0));
    Value *HasTiles = B.CreateAnd(B.CreateICmpNE(Size, B.getInt64(1)),
                                  B.CreateIsNotNull(NumThreads));
    // Tiles are counted in 32 bits, which leaves more registers for loads.
    auto Divide = [&](Value *V, Value *PowerOfTwo) {
      Value *Shift =
          B.CreateBinaryIntrinsic(Intrinsic::cttz, PowerOfTwo, B.getTrue());
      return B.CreateTrunc(
          emitUMin(B, B.CreateLShr(V, Shift), B.getInt64(INT32_MAX)),
          B.getInt32Ty());
    };
    Value *Length = B.CreateNUWMul(Size, Lanes);
    auto GetStart = [&](Value *Tile) {
      return B.CreateNUWMul(B.CreateZExt(Tile, B.getInt64Ty()), Length);
    };
    Value *NumTiles =
        B.CreateSelect(HasTiles, Divide(TripCount, Length), B.getInt32(0));
    Value *Lane = B.CreateAnd(Thread.Id, LaneMask);
    Value *MaxWidth =
        B.getInt64(Plan.Tiles == Tiling::ByTeamSingly ? 1 : MaxTileSize);
    auto EmitTile = [&](Value *Tile) {
      Value *Base = GetStart(Tile);
      auto EmitItem = [&](Value *Item) {
        Body(B.CreateNUWAdd(R.Begin,
                            emitOpenCall(TileIterationCall::getCalleeName(),
                                         {Base, Item, Lane, Lanes, TripCount,
                                          MaxWidth, LoopId})));
      };
      emitFor(B, B.getInt64(0), Size, B.getInt64(1), "omp.tile.item", EmitItem,
              Unrolling::Never);
    };
    emitIf(B, B.CreateICmpULT(Thread.Id, NumThreads), "omp.tiles", [&] {
      // With a plain sum as its counter, strength reduction would give each
      // array a pointer of its own, in two registers.
      Value *Step = Divide(NumThreads, Lanes);
      auto RunAndStep = [&](Value *Tile) {
        EmitTile(Tile);
        return emitUMin(B, B.CreateNUWAdd(Tile, Step), NumTiles);
      };
      emitWhileBelow(B, Divide(Thread.Id, Lanes), NumTiles, "omp.tile",
                     RunAndStep, Unrolling::Never);
    });
    return B.CreateNUWAdd(R.Begin, GetStart(NumTiles));
  }

  /// Where chunk number \p Index starts in a range of \p Length iterations, or
  /// \p Length if the range ends before it.
  Value *getChunkOffset(Value *Index, Value *Chunk, Value *Length) {
    Value *Product =
        B.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, Index, Chunk);
    Value *Overflows = B.CreateExtractValue(Product, 1);
    Value *Offset = emitUMin(B, B.CreateExtractValue(Product, 0), Length);
    return B.CreateSelect(Overflows, Length, Offset);
  }

  /// A chunk size below one, which a run-time schedule may have, asks for one
  /// chunk a member.
  Value *getChunkSize(Value *Chunk, Value *Length, Member M) {
    Value *Even = B.CreateNUWAdd(B.CreateUDiv(Length, M.Count), B.getInt64(1));
    return B.CreateSelect(B.CreateICmpSGT(Chunk, B.getInt64(0)), Chunk, Even);
  }

  Range getChunk(Value *Begin, Value *Chunk, Value *End) {
    return {Begin,
            B.CreateNUWAdd(Begin, emitUMin(B, Chunk, B.CreateSub(End, Begin)))};
  }

  /// Call \p Run on each part of \p R that belongs to \p M.
  void share(Range R, Member M, Value *Chunk, const Twine &Name,
             function_ref<void(Range)> Run) {
    Value *Length = B.CreateNUWSub(R.End, R.Begin);
    if (!Chunk) {
      // The first members each take one of the iterations that are left over.
      Value *Size = B.CreateUDiv(Length, M.Count);
      Value *Left = B.CreateURem(Length, M.Count);
      auto GetStart = [&](Value *Id) {
        Value *Begin = B.CreateNUWAdd(R.Begin, B.CreateNUWMul(Id, Size));
        return B.CreateNUWAdd(Begin, emitUMin(B, Id, Left));
      };
      Run({GetStart(M.Id), GetStart(B.CreateNUWAdd(M.Id, B.getInt64(1)))});
      return;
    }
    Chunk = getChunkSize(Chunk, Length, M);
    Value *First = B.CreateNUWAdd(R.Begin, getChunkOffset(M.Id, Chunk, Length));
    emitFor(B, First, R.End, getChunkOffset(M.Count, Chunk, Length), Name,
            [&](Value *Begin) { Run(getChunk(Begin, Chunk, R.End)); });
  }

  /// Run the chunk that has the number of \p Thread, and then ask for others.
  void shareOnDemand(Range R, Member Thread) {
    Value *Length = B.CreateNUWSub(R.End, R.Begin);
    Value *Chunk = B.CreateSelect(
        IsOnDemand,
        B.CreateBinaryIntrinsic(Intrinsic::smax, ThreadChunk, B.getInt64(1)),
        getChunkSize(ThreadChunk, Length, Thread));
    Value *NumChunks = B.CreateNUWAdd(
        B.CreateUDiv(Length, Chunk),
        B.CreateZExt(B.CreateIsNotNull(B.CreateURem(Length, Chunk)),
                     B.getInt64Ty()));
    Function &F = *B.GetInsertBlock()->getParent();
    if (Plan.GridStride)
      reserveSlots(F, 1);
    else
      emitIf(B, IsOnDemand, "omp.chunks.start",
             [&] { emitPrimitive(B, Primitive::StartRegionChunks); });

    Value *Next = createTemporary(B, sizeof(uint64_t), Align(sizeof(uint64_t)),
                                  "omp.chunk.next");
    emitWhileBelow(B, Thread.Id, NumChunks, "omp.chunk", [&](Value *Index) {
      Value *Begin = B.CreateNUWAdd(R.Begin, B.CreateNUWMul(Index, Chunk));
      if (ThreadChunk == B.getInt64(1))
        Body(Begin);
      else
        emitStrided(getChunk(Begin, Chunk, R.End), B.getInt64(1));
      B.CreateStore(B.CreateNUWAdd(Index, Thread.Count), Next);
      emitIf(B, IsOnDemand, "omp.chunk.ask", [&] {
        B.CreateStore(
            Plan.GridStride
                ? emitPrimitive(B, Primitive::NextGridChunk,
                                {F.getArg(0), Thread.Count, NumChunks})
                : emitPrimitive(B, Primitive::NextRegionChunk, Index),
            Next);
      });
      return B.CreateLoad(B.getInt64Ty(), Next);
    });
  }

  void shareAmongThreads(Range R, Member Thread) {
    if (!Loop.Workshare)
      emitFor(B, R.Begin, R.End, B.getInt64(1), "omp.iteration", Body);
    else if (Plan.Tiles != Tiling::None)
      emitStrided({B.CreateNUWAdd(emitTiles(R, Thread), Thread.Id), R.End},
                  Thread.Count);
    else if (IsOnDemand && Loop.WaveSize)
      shareOnDemand(R, Thread);
    else if (dealsSingleIterations())
      emitStrided({B.CreateNUWAdd(R.Begin, Thread.Id), R.End}, Thread.Count);
    else
      share(R, Thread, ThreadChunk, "omp.thread.chunk",
            [&](Range Part) { emitStrided(Part, B.getInt64(1)); });
  }

  /// Chunks for the teams and single iterations for their threads. Usually a
  /// chunk has one iteration for each thread. A thread's iterations are then
  /// evenly spaced across all chunks, and one strided loop can batch them.
  void emitRows(Range All, Member Team, Member Thread) {
    Value *Length = All.End;
    Value *Chunk = getChunkSize(TeamChunk, Length, Team);
    Value *Round = getChunkOffset(Team.Count, Chunk, Length);
    Value *IsOneEach = B.CreateICmpEQ(Chunk, Thread.Count);
    Value *Size = B.CreateSelect(IsOneEach, Length, Chunk);
    Value *Distance = B.CreateSelect(IsOneEach, Length, Round);
    Value *Step = B.CreateSelect(IsOneEach, Round, Thread.Count);
    emitFor(B, getChunkOffset(Team.Id, Chunk, Length), Length, Distance,
            "omp.team.chunk", [&](Value *Begin) {
              Value *End = getChunk(Begin, Size, Length).End;
              emitStrided({B.CreateNUWAdd(Begin, Thread.Id), End}, Step);
            });
  }

  IRBuilderBase &B;
  const LoopDescription &Loop;
  const LoopPlan &Plan;
  const LoopValues &Values;
  function_ref<void(Value *)> Body;
  Value *TeamSize = nullptr;
  /// An i1, or null if the chunks surely go to the threads in turn.
  Value *IsOnDemand = nullptr;
  Value *ThreadChunk = nullptr;
  Value *TeamChunk = nullptr;
};

} // namespace

static ChunkSize describeChunk(const Value *Chunk) {
  if (!Chunk)
    return ChunkSize::Absent;
  const auto *Known = dyn_cast<ConstantInt>(Chunk);
  return Known && Known->isOne() ? ChunkSize::One : ChunkSize::Other;
}

void gpu::emitLoop(IRBuilderBase &B, LoopDescription Loop,
                   const LoopValues &Values, function_ref<void(Value *)> Body) {
  const Function &F = *B.GetInsertBlock()->getParent();
  Loop.ThreadChunk = describeChunk(Values.ThreadChunk);
  Loop.TeamChunk = describeChunk(Values.TeamChunk);
  Loop.WaveSize = isGPU(*F.getParent()) ? getWaveSize(F) : 0;
  if (isParallelKernel(F))
    Loop.Kernel = KernelKind::Parallel;
  Loop.MayLeaveThreadsIdle |= mayIdleThreads(F);
  const LoopPlan Plan = planLoop(Loop);
  if (Loop.WaveSize && (Loop.Distribute || Loop.Workshare))
    emitNote(B, explain(Loop, Plan));
  if (!Plan.Reason.empty())
    emitNote(B, "The loop has no tiles: " + Plan.Reason + ".",
             /*IsMissed=*/true);
  LoopEmitter(B, Loop, Plan, Values, Body).emit();
}
