//===- offload-do-concurrent.cpp - DO CONCURRENT on a device --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The construct stays, with its checks, its mask and its locality, but runs one
// iteration. An OpenMP loop around it supplies the indices:
//
//   block
//     integer :: counter, last
//     last = size(a)
//     !$omp target teams distribute parallel do collapse(1) reduction(+: s)
//     do counter = 1, last
//       do concurrent (i = counter:counter, mask) local(t) reduce(+: s)
//
// The optimizer removes the inner loop, which leaves the kernel of an OpenMP
// loop. The new nodes take their source from the DO statement. Scopes are found
// by their source, so each of the three gets other characters of it.
//
// A variable with no stated locality may be a temporary that each iteration
// defines before it uses it, or a result that one iteration defines. If it
// could be either, the loop stays on the host.
//
//===----------------------------------------------------------------------===//

#include "offload-do-concurrent.h"
#include "flang/Parser/parse-tree-visitor.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Frontend/OpenMP/OMPOptions.h"

// The parse tree's visitors have fixed names for their methods.
// NOLINTBEGIN(readability-identifier-naming)

namespace Fortran::semantics {

using llvm::omp::Directive;
using parser::Name;
using parser::OmpClause;
using Concurrent = parser::LoopControl::Concurrent;

template <typename T> static std::list<T> ListOf(T x) {
  std::list<T> list;
  list.push_back(std::move(x));
  return list;
}

template <typename T>
static parser::Statement<T> MakeStatement(T x, parser::CharBlock source) {
  parser::Statement<T> statement{std::nullopt, std::move(x)};
  statement.source = source;
  return statement;
}

template <typename T> static parser::ExecutionPartConstruct MakeConstruct(T x) {
  return parser::ExecutionPartConstruct{
      parser::ExecutableConstruct{common::Indirection<T>{std::move(x)}}};
}

static parser::Designator MakeDesignator(Name name, parser::CharBlock source) {
  parser::Designator designator{parser::DataRef{parser::Name{name}}};
  designator.source = source;
  return designator;
}

template <typename T>
static common::Indirection<parser::Expr> MakeExpr(
    T x, parser::CharBlock source) {
  parser::Expr expr{std::move(x)};
  expr.source = source;
  return expr;
}

static Concurrent &GetControl(parser::DoConstruct &loop) {
  return std::get<Concurrent>(std::get<std::optional<parser::LoopControl>>(
      std::get<0>(loop.t).statement.t)
          ->u);
}

static std::list<parser::ConcurrentControl> &GetIndices(Concurrent &control) {
  return std::get<1>(std::get<parser::ConcurrentHeader>(control.t).t);
}

namespace {
// What a part of the parse tree names, and how.
struct Uses {
  // One variable, or a part of it, that a statement may define.
  struct Definition {
    const Name *variable;
    // The names that select the part, and those that the value depends on.
    std::vector<const Name *> place, value;
    bool isCall{false};
  };

  Uses() = default;
  template <typename T> explicit Uses(const T &x) { parser::Walk(x, *this); }

  template <typename T> bool Pre(const T &) { return true; }
  template <typename T> void Post(const T &) {}
  template <typename T> void Post(const parser::Statement<T> &x) {
    // The END DO statement of a loop with a label has no source.
    end = x.source.empty() ? end : x.source.end();
  }
  // A declaration is no use.
  bool Pre(const parser::EntityDecl &) { return false; }
  bool Pre(const parser::LocalitySpec::Local &) { return false; }
  void Post(const Name &name) { names.push_back(&name); }
  void Post(const parser::AssignmentStmt &x) {
    Define(Uses{std::get<parser::Variable>(x.t)}, Uses{std::get<1>(x.t)});
  }
  void Post(const parser::PointerAssignmentStmt &x) {
    Define(Uses{std::get<0>(x.t)}, Uses{std::get<parser::Expr>(x.t)});
  }
  void Post(const parser::LoopControl::Bounds &x) {
    counters.push_back({&x.name.thing, {}, Uses{x.lower}.names});
    llvm::append_range(counters.back().value, Uses{x.upper}.names);
  }
  void Post(const parser::ConcurrentControl &x) {
    counters.push_back({&std::get<Name>(x.t), {}, Uses{x.t}.names});
  }
  void Post(const parser::Association &x) {
    counters.push_back({&std::get<Name>(x.t), {}, Uses{x.t}.names});
  }
  void Post(const parser::CallStmt &);
  void Post(const parser::ArrayElement &x) { Rank(x.subscripts); }
  void Post(const parser::FunctionReference &x) { Rank(std::get<1>(x.v.t)); }
  void Post(const parser::CycleStmt &) { mayJump = true; }
  void Post(const parser::GotoStmt &) { mayJump = true; }

  void Define(const Uses &variable, const Uses &value, bool isCall = false) {
    definitions.push_back({variable.names.front(),
        {std::next(variable.names.begin()), variable.names.end()}, value.names,
        isCall});
  }
  template <typename T> void Rank(const std::list<T> &subscripts) {
    for (auto [position, subscript] : llvm::enumerate(subscripts)) {
      for (const Name *name : Uses{subscript}.names) {
        int &rank{ranks.try_emplace(name->source, position).first->second};
        rank = std::min<int>(rank, position);
      }
    }
  }

  std::vector<const Name *> names;
  std::vector<Definition> definitions;
  // The names that inner constructs give values: DO variables and the like.
  std::vector<Definition> counters;
  // The first position in a list of subscripts at which each name stands.
  std::map<parser::CharBlock, int> ranks;
  bool mayJump{false};
  const char *end{nullptr};
};

void Uses::Post(const parser::CallStmt &x) {
  const auto &[procedure, arguments]{x.call.t};
  const Symbol *callee{parser::GetLastName(procedure).symbol};
  const auto *interface{
      callee ? callee->GetUltimate().detailsIf<SubprogramDetails>() : nullptr};
  const Uses all{arguments};
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    const auto &[keyword, actual]{argument.t};
    const Symbol *dummy{
        interface && !keyword && index < interface->dummyArgs().size()
            ? interface->dummyArgs()[index]
            : nullptr};
    if ((parser::Unwrap<parser::Designator>(actual) ||
            parser::Unwrap<parser::FunctionReference>(actual)) &&
        !(dummy && (IsIntentIn(*dummy) || IsValue(*dummy)))) {
      Define(Uses{actual}, all, /*isCall=*/true);
    }
  }
}

// Finds the procedures that may run on a device, by their names.
struct DeviceProcedureFinder {
  template <typename T> bool Pre(const T &x) {
    if constexpr (common::HasMember<T,
                      std::tuple<parser::FunctionSubprogram,
                          parser::SubroutineSubprogram,
                          parser::SeparateModuleSubprogram>>) {
      const auto &heading{std::get<0>(x.t).statement};
      const Name *name;
      if constexpr (std::is_same_v<T, parser::SeparateModuleSubprogram>) {
        name = &heading.v;
      } else {
        name = &std::get<Name>(heading.t);
        for (const parser::PrefixSpec &prefix : std::get<0>(heading.t)) {
          if (parser::Unwrap<parser::PrefixSpec::Pure>(prefix) ||
              parser::Unwrap<parser::PrefixSpec::Elemental>(prefix)) {
            found.insert(name->source);
          }
        }
      }
      current = name->source;
      if (found.count(current)) {
        Add(x.t);
      }
    } else if constexpr (std::is_same_v<T, parser::OpenMPBlockConstruct> ||
        std::is_same_v<T, parser::OpenMPLoopConstruct>) {
      if (llvm::omp::getLeafConstructsOrSelf(std::get<0>(std::get<0>(x.t).t).v)
              .front() == Directive::OMPD_target) {
        Add(x.t);
      }
    }
    return true;
  }
  template <typename T> void Post(const T &) {}
  void Post(const parser::OpenMPDeclareTargetConstruct &x) {
    const Uses listed{x};
    if (listed.names.empty()) {
      found.insert(current);
    }
    Add(x);
  }

  template <typename T> void Add(const T &x) {
    for (const Name *name : Uses{x}.names) {
      found.insert(name->source);
    }
  }

  std::set<parser::CharBlock> found;
  parser::CharBlock current;
};

// Builds the BLOCK construct around one loop.
class Wrapper {
public:
  Wrapper(SemanticsContext &context, parser::DoConstruct &loop)
      : context_{context}, loop_{loop},
        blockSource_{std::get<0>(loop.t).source.begin(), 1},
        source_{blockSource_.end(), 1},
        label_{std::exchange(std::get<0>(loop.t).label, std::nullopt)} {}

  parser::BlockConstruct Build();

private:
  Name Declare(SourceName);
  parser::ScalarExpr EvaluateOnHost(parser::ScalarIntExpr &, const Name &, int);
  parser::OpenMPConstruct MakeDirective(parser::DoConstruct &&, size_t depth);

  SemanticsContext &context_;
  parser::DoConstruct &loop_;
  const parser::CharBlock blockSource_, source_;
  const std::optional<parser::Label> label_;
  std::list<parser::EntityDecl> variables_;
  parser::Block statements_;
};

Name Wrapper::Declare(SourceName text) {
  const Name name{text};
  variables_.emplace_back(Name{name}, std::optional<parser::ArraySpec>{},
      std::optional<parser::CoarraySpec>{}, std::optional<parser::CharLength>{},
      std::optional<parser::Initialization>{});
  return name;
}

// The body may change what a bound depends on, and each thread reads the bound.
parser::ScalarExpr Wrapper::EvaluateOnHost(
    parser::ScalarIntExpr &bound, const Name &counter, int position) {
  common::Indirection<parser::Expr> expr{std::move(bound.thing.thing)};
  if (parser::Unwrap<Name>(expr) || Uses{expr}.names.empty()) {
    return std::move(expr);
  }
  const Name value{Declare(
      context_.SaveTempName(counter.ToString() + std::to_string(position)))};
  statements_.emplace_back(parser::ExecutableConstruct{MakeStatement(
      parser::ActionStmt{common::Indirection{
          parser::AssignmentStmt{parser::Variable{common::Indirection{
                                     MakeDesignator(value, blockSource_)}},
              std::move(expr.value())}}},
      blockSource_)});
  return MakeExpr(MakeDesignator(value, source_), source_);
}

parser::OpenMPConstruct Wrapper::MakeDirective(
    parser::DoConstruct &&nest, size_t depth) {
  parser::OmpLoopDirective directive{
      Directive::OMPD_target_teams_distribute_parallel_do};
  OmpClause collapse{OmpClause::Collapse{parser::ScalarIntConstantExpr{
      parser::IntConstantExpr{parser::ConstantExpr{
          MakeExpr(parser::LiteralConstant{parser::IntLiteralConstant{
                       context_.SaveTempName(std::to_string(depth)),
                       std::optional<parser::KindParam>{}}},
              source_)}}}}};
  directive.source = collapse.source = source_;
  parser::OmpBeginLoopDirective begin{
      std::move(directive), parser::OmpClauseList{ListOf(std::move(collapse))}};
  begin.source = std::get<parser::OmpClauseList>(begin.t).source = source_;
  parser::OpenMPLoopConstruct construct{std::move(begin)};
  std::get<std::optional<parser::DoConstruct>>(construct.t) = std::move(nest);
  return parser::OpenMPConstruct{std::move(construct)};
}

parser::BlockConstruct Wrapper::Build() {
  const parser::CharBlock newline{Uses{loop_}.end, 1};
  auto &header{std::get<0>(loop_.t).source};
  header = parser::CharBlock{source_.end(), header.end()};

  // Neighbouring threads take the index that selects neighbouring elements.
  std::vector<parser::ConcurrentControl *> indices;
  for (auto &index : llvm::reverse(GetIndices(GetControl(loop_)))) {
    indices.push_back(&index);
  }
  const Uses body{std::get<parser::Block>(loop_.t)};
  auto rank{[&](const parser::ConcurrentControl *index) {
    const auto found{body.ranks.find(std::get<Name>(index->t).source)};
    return found == body.ranks.end() ? common::maxRank : found->second;
  }};
  llvm::stable_sort(indices, [&](auto x, auto y) { return rank(x) < rank(y); });

  parser::DoConstruct nest{std::move(loop_)};
  for (parser::ConcurrentControl *index : indices) {
    auto &[name, lower, upper, step]{index->t};
    // With the character after it, this is in the source but is nobody's name.
    const Name counter{Declare({name.source.begin(), name.source.size() + 1})};
    parser::LoopControl::Bounds bounds{parser::ScalarName{Name{counter}},
        EvaluateOnHost(lower, counter, 1), EvaluateOnHost(upper, counter, 2),
        step ? std::optional{EvaluateOnHost(*step, counter, 3)} : std::nullopt};
    for (parser::ScalarIntExpr *bound : {&lower, &upper}) {
      *bound =
          parser::IntExpr{MakeExpr(MakeDesignator(counter, source_), source_)};
    }
    step.reset();
    parser::Block inner{ListOf(MakeConstruct(std::move(nest)))};
    nest = parser::DoConstruct{
        MakeStatement(
            parser::NonLabelDoStmt{std::optional<Name>{},
                std::optional<parser::Label>{},
                std::optional{parser::LoopControl{std::move(bounds)}}},
            source_),
        std::move(inner),
        MakeStatement(parser::EndDoStmt{std::nullopt}, source_)};
  }
  statements_.push_back(
      MakeConstruct(MakeDirective(std::move(nest), indices.size())));

  parser::DeclarationConstruct declaration{parser::SpecificationConstruct{
      MakeStatement(common::Indirection{parser::TypeDeclarationStmt{
                        parser::DeclarationTypeSpec{parser::IntrinsicTypeSpec{
                            parser::IntegerTypeSpec{std::nullopt}}},
                        std::list<parser::AttrSpec>{}, std::move(variables_)}},
          blockSource_)}};
  parser::SpecificationPart specification{
      std::list<parser::OpenACCDeclarativeConstruct>{},
      std::list<parser::OpenMPDeclarativeConstruct>{},
      std::list<common::Indirection<parser::CompilerDirective>>{},
      std::list<parser::Statement<common::Indirection<parser::UseStmt>>>{},
      std::list<parser::Statement<common::Indirection<parser::ImportStmt>>>{},
      parser::ImplicitPart{std::list<parser::ImplicitPartStmt>{}},
      ListOf(std::move(declaration))};
  // A branch to the DO statement must enter the new construct.
  auto begin{MakeStatement(parser::BlockStmt{std::nullopt}, blockSource_)};
  begin.label = label_;
  return parser::BlockConstruct{std::move(begin),
      parser::BlockSpecificationPart{std::move(specification)},
      std::move(statements_),
      MakeStatement(parser::EndBlockStmt{std::nullopt}, newline)};
}

// Visits the constructs that only the host runs, outside parallel regions.
struct HostConstructVisitor {
  template <typename T> bool Pre(T &x) {
    if constexpr (std::is_same_v<T, parser::FunctionSubprogram> ||
        std::is_same_v<T, parser::SubroutineSubprogram>) {
      return !onDevice.count(
          std::get<Name>(std::get<0>(x.t).statement.t).source);
    }
    return true;
  }
  template <typename T> void Post(T &) {}
  bool Pre(parser::SeparateModuleSubprogram &x) {
    return !onDevice.count(std::get<0>(x.t).statement.v.source);
  }
  bool Pre(parser::OpenMPConstruct &x) {
    const auto *block{std::get_if<parser::OpenMPBlockConstruct>(&x.u)};
    return block &&
        std::get<0>(std::get<0>(block->t).t).v == Directive::OMPD_target_data;
  }
  bool Pre(parser::ExecutableConstruct &x) { return !handle(x); }

  const std::set<parser::CharBlock> &onDevice;
  llvm::function_ref<bool(parser::ExecutableConstruct &)> handle;
};

// One construct that Wrapper has made, with its names resolved.
class OffloadedLoop {
public:
  static std::optional<OffloadedLoop> Match(parser::ExecutableConstruct &);

  // Subtract the references to the variables that this loop defines.
  void SubtractOwnReferences(std::map<const Symbol *, int> &) const;
  // The argument is nonzero for the variables that are used elsewhere.
  void Settle(SemanticsContext &, std::map<const Symbol *, int> &elsewhere);

private:
  OffloadedLoop(parser::BlockConstruct &block, parser::DoConstruct &loop)
      : block_{block}, loop_{loop}, body_{std::get<parser::Block>(loop.t)} {}

  parser::ExecutionPartConstruct &GetDirective() {
    return std::get<parser::Block>(block_.t).back();
  }
  void CopyKinds();
  std::set<const Symbol *> FindVarying();
  bool IsDefinedFirst(const Symbol &);
  void AddReductions();
  template <typename T> void AddClause(T);

  parser::BlockConstruct &block_;
  parser::DoConstruct &loop_;
  Uses body_;
};
} // namespace

template <typename T, typename From> static T *UnwrapMutable(From &x) {
  return const_cast<T *>(parser::Unwrap<T>(x));
}

static const Symbol *GetVariable(const Name *name) {
  return name->symbol ? &name->symbol->GetUltimate() : nullptr;
}

static parser::OmpObjectList MakeObjects(const Name &name) {
  // For a locality specification, OpenMP needs the variable outside the loop.
  const Symbol *symbol{name.symbol};
  while (symbol->owner().kind() == Scope::Kind::Forall) {
    symbol = &symbol->get<HostAssocDetails>().symbol();
  }
  return parser::OmpObjectList{ListOf(parser::OmpObject{MakeDesignator(
      Name{name.source, const_cast<Symbol *>(symbol)}, name.source)})};
}

std::optional<OffloadedLoop> OffloadedLoop::Match(
    parser::ExecutableConstruct &x) {
  auto *block{UnwrapMutable<parser::BlockConstruct>(x)};
  // No other BLOCK statement is one character long.
  if (!block || std::get<0>(block->t).source.size() != 1) {
    return std::nullopt;
  }
  parser::DoConstruct *loop{&*std::get<std::optional<parser::DoConstruct>>(
      UnwrapMutable<parser::OpenMPLoopConstruct>(
          std::get<parser::Block>(block->t).back())
          ->t)};
  while (!loop->IsDoConcurrent()) {
    loop = UnwrapMutable<parser::DoConstruct>(
        std::get<parser::Block>(loop->t).front());
  }
  return OffloadedLoop{*block, *loop};
}

// The new variables get the kinds of their indices.
void OffloadedLoop::CopyKinds() {
  for (const parser::ConcurrentControl &index : GetIndices(GetControl(loop_))) {
    const Symbol *symbol{std::get<Name>(index.t).symbol};
    const Symbol &counter{*parser::Unwrap<Name>(std::get<1>(index.t))->symbol};
    for (auto &[name, variable] : const_cast<Scope &>(counter.owner())) {
      if (llvm::StringRef{name.ToString()}.starts_with(
              counter.name().ToString())) {
        variable->get<ObjectEntityDetails>().ReplaceType(*symbol->GetType());
      }
    }
  }
}

// The variables whose values may depend on the iteration.
std::set<const Symbol *> OffloadedLoop::FindVarying() {
  std::set<const Symbol *> varying;
  for (const parser::ConcurrentControl &index : GetIndices(GetControl(loop_))) {
    varying.insert(GetVariable(&std::get<Name>(index.t)));
  }
  for (size_t before{0}; before != varying.size();) {
    before = varying.size();
    for (const auto &definition :
        llvm::concat<Uses::Definition>(body_.definitions, body_.counters)) {
      if (llvm::any_of(definition.value, [&](const Name *name) {
            return varying.count(GetVariable(name));
          })) {
        varying.insert(GetVariable(definition.variable));
      }
    }
  }
  return varying;
}

// Whether every iteration assigns all of the variable before it uses it.
bool OffloadedLoop::IsDefinedFirst(const Symbol &variable) {
  auto isIt{[&](const Name *name) { return GetVariable(name) == &variable; }};
  if (std::get<2>(std::get<0>(GetControl(loop_).t).t)) {
    return false;
  }
  for (const auto &construct : std::get<parser::Block>(loop_.t)) {
    const Uses uses{construct};
    if (uses.mayJump) {
      return false;
    }
    if (const auto count{llvm::count_if(uses.names, isIt)}) {
      const auto *statement{parser::Unwrap<parser::AssignmentStmt>(construct)};
      const auto *name{statement
              ? parser::Unwrap<Name>(std::get<0>(statement->t))
              : nullptr};
      return count == 1 && name && isIt(name);
    }
  }
  return false;
}

template <typename T> void OffloadedLoop::AddClause(T x) {
  auto &begin{std::get<0>(
      UnwrapMutable<parser::OpenMPLoopConstruct>(GetDirective())->t)};
  std::get<parser::OmpClauseList>(begin.t).v.emplace_back(std::move(x)).source =
      begin.source;
}

static parser::OmpReductionOperator Translate(
    parser::ReductionOperator::Operator op) {
  using From = parser::ReductionOperator::Operator;
  using To = parser::DefinedOperator::IntrinsicOperator;
  static const std::map<From, To> operators{{From::Plus, To::Add},
      {From::Multiply, To::Multiply}, {From::And, To::AND}, {From::Or, To::OR},
      {From::Eqv, To::EQV}, {From::Neqv, To::NEQV}};
  static const std::map<From, std::string> procedures{{From::Max, "max"},
      {From::Min, "min"}, {From::Iand, "iand"}, {From::Ior, "ior"},
      {From::Ieor, "ieor"}};
  if (const auto found{operators.find(op)}; found != operators.end()) {
    return parser::OmpReductionOperator{
        parser::DefinedOperator{To{found->second}}};
  }
  return parser::OmpReductionOperator{
      parser::ProcedureDesignator{Name{parser::CharBlock{procedures.at(op)}}}};
}

void OffloadedLoop::AddReductions() {
  for (const parser::LocalitySpec &spec : std::get<1>(GetControl(loop_).t)) {
    if (const auto *reduce{
            std::get_if<parser::LocalitySpec::Reduce>(&spec.u)}) {
      for (const Name &name : std::get<1>(reduce->t)) {
        AddClause(OmpClause::Reduction{parser::OmpReductionClause{
            std::optional<parser::OmpReductionClause::ReductionModifier>{},
            Translate(std::get<0>(reduce->t).v), MakeObjects(name)}});
      }
    }
  }
}

void OffloadedLoop::SubtractOwnReferences(
    std::map<const Symbol *, int> &counts) const {
  std::set<const Symbol *> defined;
  for (const Uses::Definition &definition : body_.definitions) {
    defined.insert(GetVariable(definition.variable));
  }
  for (const Name *name : body_.names) {
    counts[GetVariable(name)] -= defined.count(GetVariable(name)) != 0;
  }
}

// Whether only the statements of its own program unit can read the variable.
static bool IsPlainLocal(const Symbol &variable) {
  return !IsDummy(variable) && !IsFunctionResult(variable) &&
      !variable.owner().IsModule() && !FindCommonBlockContaining(variable) &&
      !FindEquivalenceSet(variable) && !variable.attrs().test(Attr::TARGET) &&
      !variable.test(Symbol::Flag::InNamelist);
}

void OffloadedLoop::Settle(
    SemanticsContext &context, std::map<const Symbol *, int> &elsewhere) {
  CopyKinds();
  const parser::CharBlock source{std::get<0>(loop_.t).source};
  const Scope &scope{context.FindScope(source)};
  const std::set<const Symbol *> varying{FindVarying()};

  struct Writes {
    const Name *name;
    bool toFixedPlace{false}, toVaryingPlace{false};
    // The references that only define the variable.
    int count{0};
  };
  llvm::MapVector<const Symbol *, Writes> written;
  for (const Uses::Definition &definition : body_.definitions) {
    const Symbol *symbol{definition.variable->symbol};
    const Symbol &variable{symbol->GetUltimate()};
    if (&variable.owner() == &scope || DoesScopeContain(&scope, variable) ||
        symbol->HasLocalLocality() ||
        symbol->test(Symbol::Flag::LocalityReduce) ||
        !IsVariableName(variable) ||
        (IsIntentIn(variable) && !IsPointer(variable))) {
      continue;
    }
    Writes &writes{
        written.insert({&variable, {definition.variable}}).first->second};
    const bool varies{llvm::any_of(definition.place,
        [&](const Name *name) { return varying.count(GetVariable(name)); })};
    (varies ? writes.toVaryingPlace : writes.toFixedPlace) = true;
    writes.count += !definition.isCall;
  }

  for (const auto &[variable, writes] : written) {
    const Name &name{*writes.name};
    const bool isRead{
        llvm::count_if(body_.names, [symbol = variable](const Name *other) {
          return GetVariable(other) == symbol;
        }) > writes.count};
    if (!writes.toFixedPlace || !isRead ||
        name.symbol->test(Symbol::Flag::LocalityShared)) {
      // OpenMP would not copy a scalar back.
      if (!variable->Rank()) {
        AddClause(OmpClause::Map{parser::OmpMapClause{
            std::optional<parser::OmpMapType>{}, MakeObjects(name)}});
      }
    } else if (IsDefinedFirst(*variable)) {
      AddClause(OmpClause::Private{MakeObjects(name)});
    } else if (!writes.toVaryingPlace && IsPlainLocal(*variable) &&
        !elsewhere[variable]) {
      AddClause(OmpClause::Firstprivate{MakeObjects(name)});
    } else {
      context.Say(name.source,
          "DO CONCURRENT runs on the host, since its iterations may share '%s'; list it in LOCAL, SHARED or REDUCE"_warn_en_US,
          name.source);
      parser::DoConstruct nest{
          std::move(*std::get<std::optional<parser::DoConstruct>>(
              UnwrapMutable<parser::OpenMPLoopConstruct>(GetDirective())->t))};
      GetDirective() = MakeConstruct(std::move(nest));
      return;
    }
  }
  AddReductions();
}

void OffloadDoConcurrent(SemanticsContext &context, parser::Program &program) {
  if (!llvm::omp::offloadsDoConcurrent()) {
    return;
  }
  DeviceProcedureFinder finder;
  for (size_t before{SIZE_MAX}; before != finder.found.size();) {
    before = finder.found.size();
    parser::Walk(std::as_const(program), finder);
  }
  auto wrap{[&](parser::ExecutableConstruct &x) {
    auto *loop{UnwrapMutable<parser::DoConstruct>(x)};
    if (!loop || !loop->IsDoConcurrent()) {
      return false;
    }
    if (context.IsEnabled(common::LanguageFeature::OpenMP)) {
      x.u = common::Indirection{Wrapper{context, *loop}.Build()};
    } else {
      context.Say(std::get<0>(loop->t).source,
          "-openmp-offload-do-concurrent needs -fopenmp"_err_en_US);
    }
    return true;
  }};
  HostConstructVisitor visitor{finder.found, wrap};
  parser::Walk(program, visitor);
}

void SettleOffloadedLoops(
    SemanticsContext &context, parser::ProgramUnit &unit) {
  if (!llvm::omp::offloadsDoConcurrent() || context.AnyFatalError()) {
    return;
  }
  std::list<OffloadedLoop> loops;
  std::map<const Symbol *, int> elsewhere;
  auto collect{[&](parser::ExecutableConstruct &x) {
    std::optional<OffloadedLoop> loop{OffloadedLoop::Match(x)};
    if (loop) {
      loop->SubtractOwnReferences(elsewhere);
      loops.push_back(std::move(*loop));
    }
    return loop.has_value();
  }};
  const std::set<parser::CharBlock> none;
  HostConstructVisitor visitor{none, collect};
  parser::Walk(unit, visitor);
  for (const Name *name : Uses{unit}.names) {
    ++elsewhere[GetVariable(name)];
  }
  for (OffloadedLoop &loop : loops) {
    loop.Settle(context, elsewhere);
  }
}

} // namespace Fortran::semantics

// NOLINTEND(readability-identifier-naming)
