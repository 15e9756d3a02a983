//===- Translator.cpp - Names, operands and control flow of PTX -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Translator.h"
#include "Variables.h"
#include "ir/Conventions.h"
#include "ir/Values.h"

#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;
using namespace llvm::omp::target::vgpu::ptx;

FunctionType *ptx::getFunctionType(const Variable *Result,
                                   ArrayRef<const Variable *> Parameters,
                                   LLVMContext &Context) {
  auto GetType = [&](const Variable *V) -> Type * {
    if (V->Length)
      return PointerType::getUnqual(Context);
    return Type::getIntNTy(Context, V->Element.getBits());
  };
  SmallVector<Type *> Types(map_range(Parameters, GetType));
  if (Result && !Result->Length)
    return FunctionType::get(GetType(Result), Types, /*isVarArg=*/false);
  if (Result)
    Types.insert(Types.begin(), GetType(Result));
  return FunctionType::get(Type::getVoidTy(Context), Types, /*isVarArg=*/false);
}

Translator::Translator(Function &F, Locator Locate)
    : F(F), B(BasicBlock::Create(F.getContext(), "", &F)), Locate(Locate),
      Scopes(1), Exit(BasicBlock::Create(F.getContext(), "", &F)) {
  // The entry block has only the stack slots.
  continueIn(BasicBlock::Create(F.getContext(), "", &F));
}

AllocaInst *Translator::allocate(Type *Ty, uint64_t Alignment) {
  AllocaInst *Slot =
      IRBuilder<>(F.getEntryBlock().getTerminator()).CreateAlloca(Ty);
  Slot->setAlignment(
      std::max(Slot->getAlign(), Align(bit_ceil<uint64_t>(Alignment))));
  return Slot;
}

Error Translator::declare(const Variable &V) {
  if (V.IsRange) {
    Scopes.back().Ranges[V.Name] = getType(V.Element);
    return Error::success();
  }
  Symbol &New = Scopes.back().Symbols[V.Name];
  New.Declaration = &V;
  New.IsRegister = V.Where == Space::Register;
  if (V.Where >= Space::Shared)
    return createGlobal(V, *F.getParent()).moveInto(New.Place);
  New.Place = allocate(V.Length ? ArrayType::get(B.getInt8Ty(), V.getSize())
                                : getType(V.Element),
                       V.Alignment);
  return Error::success();
}

Translator::Symbol Translator::find(StringRef Name) {
  for (Scope &S : reverse(Scopes)) {
    if (const auto Found = S.Symbols.find(Name); Found != S.Symbols.end())
      return Found->second;
    if (Type *Ty = S.Ranges.lookup(Name.rtrim("0123456789")))
      return S.Symbols[Name] = {allocate(Ty), nullptr, /*IsRegister=*/true};
  }
  return {F.getParent()->getNamedValue(Name), nullptr, /*IsRegister=*/false};
}

void Translator::continueIn(BasicBlock *Next) {
  if (!B.GetInsertBlock()->getTerminator())
    B.CreateBr(Next);
  Next->moveAfter(B.GetInsertBlock());
  B.SetInsertPoint(Next);
}

void Translator::finish() {
  for (BasicBlock &Each : F)
    setInstructionCount(Each, NumInstructions.lookup(&Each));
}

Error Translator::translateRoutine(const Routine &Code) {
  Argument *Next = F.arg_begin();
  auto Receive = [&](const Variable &V) {
    Value *Place = Next++;
    if (!V.Length) {
      Value *Slot = allocate(Place->getType());
      B.CreateStore(std::exchange(Place, Slot), Slot);
    }
    Scopes.back().Symbols[V.Name] = {Place, &V, V.Where == Space::Register};
  };
  if (Code.Result && Code.Result->Length)
    Receive(*Code.Result);
  else if (Code.Result)
    if (Error Err = declare(*Code.Result))
      return Err;
  for_each(Code.Parameters, Receive);

  if (Error Err = translateBlock(*Code.Body))
    return Err;
  continueIn(Exit);
  if (F.getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(B.CreateLoad(F.getReturnType(), find(Code.Result->Name).Place));
  finish();
  return Error::success();
}

Error Translator::translateAssembly(
    const Block &Code, ArrayRef<std::pair<Type *, Value *>> Registers,
    unsigned NumOutputs) {
  SmallVector<AllocaInst *> Slots;
  for (auto [Ty, Initial] : Registers) {
    AllocaInst *Slot = allocate(Ty);
    if (Initial)
      B.CreateStore(convertBits(B, Initial, Ty), Slot);
    Scopes.back().Symbols["$" + std::to_string(Slots.size())] = {
        Slot, nullptr, /*IsRegister=*/true};
    Slots.push_back(Slot);
  }
  if (Error Err = translateBlock(Code))
    return Err;
  continueIn(Exit);
  SmallVector<Value *> Outputs;
  for (AllocaInst *Slot : ArrayRef(Slots).take_front(NumOutputs))
    Outputs.push_back(B.CreateLoad(Slot->getAllocatedType(), Slot));
  if (NumOutputs > 1)
    B.CreateAggregateRet(Outputs.data(), NumOutputs);
  else
    B.CreateRet(NumOutputs ? Outputs.front() : nullptr);
  finish();
  return Error::success();
}

Error Translator::translateBlock(const Block &Code) {
  Scopes.emplace_back();
  for (const Variable &V : Code.Variables)
    if (Error Err = declare(V))
      return Err;
  for (const Statement &S : Code.Statements) {
    if (S.Is != Statement::Label)
      continue;
    Value *&Place = Scopes.back().Symbols[S.Name].Place;
    if (Place)
      return createStringError("the PTX defines '" + S.Name + "' twice");
    Place = BasicBlock::Create(F.getContext(), "", &F);
  }
  for (const Statement &S : Code.Statements) {
    if (S.Is == Statement::Label)
      continueIn(cast<BasicBlock>(find(S.Name).Place));
    else if (S.Is == Statement::Instruction)
      translateStatement(S);
    else if (Error Err = translateBlock(*S.Inner))
      return Err;
  }
  Scopes.pop_back();
  return Error::success();
}

void Translator::translateStatement(const Statement &S) {
  auto NewBlock = [&] { return BasicBlock::Create(F.getContext(), "", &F); };
  if (B.GetInsertBlock()->getTerminator())
    continueIn(NewBlock());
  if (Locate)
    B.SetCurrentDebugLocation(Locate(S));
  // A GPU spends an issue slot on an instruction whose guard is false, too.
  ++NumInstructions[B.GetInsertBlock()];
  IsRefused = false;
  if (!S.Guard)
    return translateInstruction(S);

  BasicBlock *Guarded = NewBlock();
  BasicBlock *After = NewBlock();
  Value *Holds = read(*S.Guard, B.getInt1Ty());
  B.CreateCondBr(IsRefused ? B.getTrue() : Holds, Guarded, After);
  continueIn(Guarded);
  translateInstruction(S);
  continueIn(After);
}

void Translator::translateInstruction(const Statement &S) {
  Current = &S;
  Modifiers.clear();
  S.Name.split(Modifiers, '.');
  Opcode = Modifiers.front();
  Modifiers.erase(Modifiers.begin());

  BasicBlock &Into = *B.GetInsertBlock();
  const Instruction *Last = Into.empty() ? nullptr : &Into.back();
  const bool IsKnown = translateControl() || translateMemory() ||
                       translateCollective() || translateComparison() ||
                       translateReal() || translateInteger();
  if (IsKnown && !IsRefused && Modifiers.empty())
    return;

  while (!Into.empty() && &Into.back() != Last)
    Into.back().eraseFromParent();
  HasUnknown = true;
  B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false),
                              (UnknownMarker + S.Name).str(), "",
                              /*hasSideEffects=*/true));
}

bool Translator::translateControl() {
  if (Opcode == "bra") {
    if (auto *To = dyn_cast_or_null<BasicBlock>(find(operand(0).Name).Place))
      B.CreateBr(To);
    else
      refuse();
  } else if (Opcode == "ret" ||
             (Opcode == "exit" && F.hasFnAttribute("kernel"))) {
    B.CreateBr(Exit);
  } else if (Opcode == "exit") {
    callNVVM("exit", B.getVoidTy());
  } else if (Opcode == "trap" || Opcode == "brkpt") {
    B.CreateIntrinsic(Intrinsic::trap, {}, {});
  } else if (Opcode == "call") {
    translateCall();
  } else {
    return false;
  }
  take("uni");
  return true;
}

/// `call [(result),] function[, (parameters)][, prototype]`
void Translator::translateCall() {
  const bool HasResult = operand(0).Is == Operand::List;
  const Operand &Target = operand(HasResult);
  SmallVector<Symbol> Passed;
  if (HasResult)
    for (const Operand &Name : operand(0).Elements)
      Passed.push_back(find(Name.Name));
  if (getNumOperands() > HasResult + 1U)
    for (const Operand &Name : operand(HasResult + 1).Elements)
      Passed.push_back(find(Name.Name));
  const SmallVector<const Variable *> Declarations(
      map_range(Passed, [](const Symbol &S) { return S.Declaration; }));
  if (is_contained(Declarations, nullptr) || Passed.size() < HasResult)
    return refuse();

  FunctionType *Ty = ptx::getFunctionType(
      HasResult ? Declarations.front() : nullptr,
      ArrayRef(Declarations).drop_front(HasResult), F.getContext());
  Value *Callee = find(Target.Name).Place;
  auto *Direct = dyn_cast_or_null<Function>(Callee);
  if (!Direct)
    Callee = read(Target, B.getPtrTy());
  const bool ReturnsScalar = !Ty->getReturnType()->isVoidTy();
  // PTX passes floats as integers, but a function that only the host defines,
  // such as one of libdevice's, was declared with its real type. Call it so.
  if (Direct && Direct->arg_size() == Ty->getNumParams() &&
      Direct->getReturnType()->isVoidTy() != ReturnsScalar)
    Ty = Direct->getFunctionType();

  SmallVector<Value *> Arguments;
  for (auto [S, Wanted] :
       zip(drop_begin(Passed, ReturnsScalar), Ty->params())) {
    Value *Argument = S.Place;
    if (!S.Declaration->Length)
      Argument = B.CreateLoad(getType(S.Declaration->Element), S.Place);
    Arguments.push_back(convertBits(B, Argument, Wanted));
  }
  Value *Result = B.CreateCall(Ty, Callee, Arguments);
  if (ReturnsScalar)
    B.CreateStore(
        convertBits(B, Result, getType(Declarations.front()->Element)),
        Passed.front().Place);
}

bool Translator::take(StringRef Modifier) {
  auto *Found = llvm::find(Modifiers, Modifier);
  if (Found == Modifiers.end())
    return false;
  Modifiers.erase(Found);
  return true;
}

StringRef Translator::takeOneOf(ArrayRef<StringRef> Choices) {
  for (const StringRef Choice : Choices)
    if (take(Choice))
      return Choice;
  return "";
}

DataType Translator::takeType() {
  for (const StringRef Modifier : Modifiers)
    if (const auto T = DataType::parse(Modifier); T && take(Modifier))
      return *T;
  refuse();
  return {DataType::Bits, 32, 1};
}

Space Translator::takeSpace() {
  for (const StringRef Modifier : Modifiers)
    if (const auto Where = parseSpace(Modifier); Where && take(Modifier))
      return *Where;
  return Space::Generic;
}

const Operand &Translator::operand(unsigned Index) {
  if (Index < getNumOperands())
    return Current->Operands[Index];
  refuse();
  static const Operand &Missing = *new Operand;
  return Missing;
}

Type *Translator::getType(DataType T) {
  if (T.isReal() && T.Width > 16)
    return T.Width == 32 ? B.getFloatTy() : B.getDoubleTy();
  if (T.NumPacked > 1 && !T.isReal())
    return FixedVectorType::get(B.getIntNTy(T.Width), T.NumPacked);
  return B.getIntNTy(T.getBits());
}

Value *Translator::readSpecialRegister(StringRef Name) {
  if (Name == "WARP_SZ")
    Name = "%warpsize";
  if (!Name.consume_front("%"))
    return nullptr;
  std::string Spelling = ("read.ptx.sreg." + Name).str();
  std::replace(Spelling.begin(), Spelling.end(), '_', '.');
  const Intrinsic::ID Id = Function::lookupIntrinsicID("llvm.nvvm." + Spelling);
  return Id ? B.CreateIntrinsic(Id, {}, {}) : nullptr;
}

Value *Translator::read(const Operand &From, Type *Ty) {
  if (From.Is == Operand::Integer)
    return convertBits(B, B.getInt64(From.Number), Ty);
  if (From.Is == Operand::Float || From.Is == Operand::Double) {
    Value *Real = convertBits(B, B.getInt64(From.Number),
                              From.Is == Operand::Float ? B.getFloatTy()
                                                        : B.getDoubleTy());
    return Ty->isFloatingPointTy() ? B.CreateFPCast(Real, Ty)
                                   : convertBits(B, Real, Ty);
  }

  const Symbol S = From.Is == Operand::Symbol ? find(From.Name) : Symbol();
  Value *Result = nullptr;
  if (S.IsRegister) {
    Result =
        B.CreateLoad(cast<AllocaInst>(S.Place)->getAllocatedType(), S.Place);
  } else if (isa_and_present<GlobalValue>(S.Place)) {
    // The name of a variable gives its address within its own state space.
    Result = S.Place;
  } else if (S.Declaration) {
    Result = B.CreateAddrSpaceCast(S.Place, B.getPtrTy(LocalAddressSpace));
  } else if (From.Is == Operand::Symbol) {
    Result = readSpecialRegister(From.Name);
  }
  if (!Result) {
    refuse();
    return PoisonValue::get(Ty);
  }
  if (From.Number)
    Result = B.CreateAdd(convertBits(B, Result, B.getInt64Ty()),
                         B.getInt64(From.Number));
  if (From.IsNegated)
    Result = B.CreateNot(convertBits(B, Result, B.getInt1Ty()));
  if (Result->getType()->isPointerTy() && Ty->isPointerTy())
    return B.CreateAddrSpaceCast(Result, Ty);
  return convertBits(B, Result, Ty);
}

void Translator::write(const Operand &To, Value *V, bool IsSigned) {
  if (To.Name == "_")
    return;
  const Symbol S = find(To.Name);
  if (To.Is != Operand::Symbol || !S.IsRegister)
    return refuse();
  if (IsSigned && V->getType()->getScalarSizeInBits() < 64)
    V = B.CreateSExt(V, B.getInt64Ty());
  B.CreateStore(
      convertBits(B, V, cast<AllocaInst>(S.Place)->getAllocatedType()),
      S.Place);
}

Value *Translator::callNVVM(const Twine &Name, Type *Ty,
                            ArrayRef<Value *> Arguments) {
  // A refused instruction may have operands of the wrong types, and declaring
  // the intrinsic with those would make the whole module invalid.
  if (IsRefused)
    return PoisonValue::get(Ty->isVoidTy() ? B.getInt1Ty() : Ty);
  const SmallVector<Type *> Types(
      map_range(Arguments, [](Value *V) { return V->getType(); }));
  return B.CreateCall(F.getParent()->getOrInsertFunction(
                          ("llvm.nvvm." + Name).str(),
                          FunctionType::get(Ty, Types, /*isVarArg=*/false)),
                      Arguments);
}
