//===- openmp-reductions.cpp - DECLARE REDUCTION --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Semantics/openmp-reductions.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/expression.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"

namespace Fortran::semantics {

static constexpr const char *combinerName{".combiner"};
static constexpr const char *targetName{".target"};
static constexpr const char *initializerName{".initializer"};

static std::string NameForIdentifier(const std::string &identifier) {
  return ".reduction " + identifier;
}

static const Symbol *Lookup(const Scope &scope, llvm::StringRef name) {
  const auto found{scope.find(SourceName{name.data(), name.size()})};
  return found == scope.end() ? nullptr : &*found->second;
}

template <typename D>
static Symbol &Add(Scope &scope, std::string name, D details) {
  return *scope
              .try_emplace(scope.context().SaveTempName(std::move(name)),
                  Attrs{}, std::move(details))
              .first->second;
}

static void AddExpr(Scope &scope, const char *name, SomeExpr expr) {
  Add(scope, name,
      AssocEntityDetails{
          evaluate::Fold(scope.context().foldingContext(), std::move(expr))});
}

static const SomeExpr *LookupExpr(const Scope &scope, const char *name) {
  const Symbol *symbol{Lookup(scope, name)};
  return symbol ? &*symbol->get<AssocEntityDetails>().expr() : nullptr;
}

std::string DeclaredReduction::GetIdentifier(
    parser::DefinedOperator::IntrinsicOperator op) {
  return std::string{parser::DefinedOperator::EnumToString(op)};
}

std::string DeclaredReduction::GetIdentifier(
    const parser::OmpReductionOperator &op) {
  if (const auto *intrinsic{
          parser::Unwrap<parser::DefinedOperator::IntrinsicOperator>(op)}) {
    return GetIdentifier(*intrinsic);
  }
  const auto *name{parser::Unwrap<parser::Name>(op)};
  return name ? name->ToString() : "";
}

void DeclaredReduction::Declare(Scope &scope,
    const parser::OmpReductionOperator &op, const DeclTypeSpec &type) {
  for (const char *name : {"omp_in", "omp_out", "omp_orig", "omp_priv"}) {
    Add(scope, name, ObjectEntityDetails{}).SetType(type);
  }
  Symbol &identifier{Add(scope, NameForIdentifier(GetIdentifier(op)),
      MiscDetails{MiscDetails::Kind::None})};
  if (const auto *name{parser::Unwrap<parser::Name>(op)}) {
    name->symbol = &identifier;
  }
}

// A constant with the components that have a default value.
static SomeExpr GetDefaultValue(const DerivedTypeSpec &type) {
  evaluate::StructureConstructor value{type};
  for (const Symbol &component : OrderedComponentIterator{type}) {
    const auto *object{component.detailsIf<ObjectEntityDetails>()};
    if (!object || component.test(Symbol::Flag::ParentComp)) {
      continue;
    }
    if (object->init()) {
      value.Add(component, common::Clone(*object->init()));
    } else if (const auto *nested{object->type()->AsDerived()};
        nested && !IsPointer(component) && !component.Rank()) {
      value.Add(component, GetDefaultValue(*nested));
    }
  }
  return evaluate::AsGenericExpr(
      evaluate::Constant<evaluate::SomeDerived>{std::move(value)});
}

// Partial results are copied as bytes, between threads and between teams.
static bool IsCopiedAsBytes(const DeclTypeSpec &type) {
  const DerivedTypeSpec *derived{type.AsDerived()};
  return derived ? !type.IsPolymorphic() && !IsFinalizable(*derived) &&
          !FindAllocatableUltimateComponent(*derived)
                 : type.category() != DeclTypeSpec::Character;
}

void DeclaredReduction::Analyze(
    Scope &scope, parser::OpenMPDeclareReductionConstruct &x) {
  SemanticsContext &context{scope.context()};
  const DeclaredReduction reduction{scope};
  const Symbol &out{reduction.GetVariable("omp_out")};
  if (!IsCopiedAsBytes(*out.GetType())) {
    context.Say(x.source,
        "DECLARE REDUCTION is not supported for a type that is CHARACTER, polymorphic or finalizable, or has allocatable components; use a type whose components have a fixed size"_err_en_US);
    return;
  }

  evaluate::ExpressionAnalyzer analyzer{context};
  auto restorer{analyzer.GetContextualMessages().SetLocation(x.source)};
  auto &[verbatim, op, types, combiner, initializer]{x.t};
  if (auto *call{std::get_if<parser::OmpReductionCombiner::FunctionCombiner>(
          &combiner.u)}) {
    parser::CallStmt statement{std::move(std::get<0>(call->v.t)), std::nullopt,
        std::move(std::get<1>(call->v.t))};
    statement.source = x.source;
    analyzer.Analyze(statement);
    if (const evaluate::ProcedureRef * typed{statement.typedCall.get()}) {
      AddExpr(scope, combinerName, SomeExpr{*typed});
    }
  } else if (const evaluate::Assignment *
      assignment{
          analyzer.Analyze(std::get<parser::AssignmentStmt>(combiner.u))}) {
    if (evaluate::GetFirstSymbol(assignment->lhs) != &out) {
      context.Say(x.source, "The combiner must assign to OMP_OUT"_err_en_US);
    } else if (const auto *defined{
                   std::get_if<evaluate::ProcedureRef>(&assignment->u)}) {
      AddExpr(scope, combinerName, SomeExpr{*defined});
    } else if (auto value{evaluate::ConvertToType(
                   *assignment->lhs.GetType(), SomeExpr{assignment->rhs})}) {
      AddExpr(scope, targetName, assignment->lhs);
      AddExpr(scope, combinerName, std::move(*value));
    }
  }

  if (!initializer) {
    if (const DerivedTypeSpec * derived{out.GetType()->AsDerived()};
        derived && derived->HasDefaultInitialization()) {
      AddExpr(scope, initializerName, GetDefaultValue(*derived));
    }
  } else if (MaybeExpr given{analyzer.Analyze(initializer->v)}) {
    if (auto value{evaluate::ConvertToType(out, std::move(*given))};
        value && !value->Rank()) {
      AddExpr(scope, initializerName, std::move(*value));
    } else {
      context.Say(initializer->v.source,
          "The initializer must be a scalar of the reduction's type"_err_en_US);
    }
  }
}

bool DeclaredReduction::IsScopeOfOne(const Scope &scope) {
  return Lookup(scope, combinerName);
}

std::optional<DeclaredReduction> DeclaredReduction::Find(
    const Scope &where, const std::string &identifier, const Symbol &variable) {
  const auto type{evaluate::DynamicType::From(variable)};
  std::optional<DeclaredReduction> found;
  auto search{[&](const Scope &owner) {
    for (const Scope &child : owner.children()) {
      if (!found && Lookup(child, NameForIdentifier(identifier)) &&
          evaluate::DynamicType::From(*Lookup(child, "omp_out")) == type) {
        found.emplace(child);
      }
    }
  }};
  for (const Scope *scope{&where}; !found && !scope->IsTopLevel();
      scope = &scope->parent()) {
    search(*scope);
    for (const auto &[name, symbol] : *scope) {
      if (const auto *use{symbol->detailsIf<UseDetails>()}) {
        search(use->symbol().owner());
        search(symbol->GetUltimate().owner());
      }
    }
  }
  // A USE statement need not import any symbol.
  for (const Scope &unit : where.context().globalScope().children()) {
    if (unit.IsModule()) {
      search(unit);
    }
  }
  return found;
}

const Symbol &DeclaredReduction::GetVariable(const char *name) const {
  return DEREF(Lookup(*scope_, name));
}

const SomeExpr &DeclaredReduction::GetCombiner() const {
  return DEREF(LookupExpr(*scope_, combinerName));
}

const SomeExpr *DeclaredReduction::GetCombinerTarget() const {
  return LookupExpr(*scope_, targetName);
}

const SomeExpr *DeclaredReduction::GetInitializer() const {
  return LookupExpr(*scope_, initializerName);
}

} // namespace Fortran::semantics
