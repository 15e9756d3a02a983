//===- OpenMPMetadirective.cpp - The tokens of a metadirective ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPMetadirective.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm::omp;

Token clang::makeToken(tok::TokenKind Kind, SourceLocation Loc) {
  Token Result;
  Result.startToken();
  Result.setKind(Kind);
  Result.setLocation(Loc);
  if (Result.isAnnotation())
    Result.setAnnotationEndLoc(Loc);
  return Result;
}

void clang::enterTokens(Preprocessor &PP, ArrayRef<Token> Tokens) {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  auto Copy = std::make_unique<Token[]>(Tokens.size());
  llvm::copy(Tokens, Copy.get());
  PP.EnterTokenStream(std::move(Copy), Tokens.size(),
                      /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

static bool isWord(const Token &T, StringRef Word) {
  return T.is(tok::identifier) && T.getIdentifierInfo()->getName() == Word;
}

/// How much deeper in brackets the token after \p T is.
static int getNesting(const Token &T) {
  return T.isOneOf(tok::l_paren, tok::l_brace, tok::l_square) -
         T.isOneOf(tok::r_paren, tok::r_brace, tok::r_square);
}

/// What is between the bracket that \p Tokens starts with, and its partner.
static ArrayRef<Token> getInside(ArrayRef<Token> Tokens) {
  int Depth = 0;
  return Tokens
      .take_while([&](const Token &T) { return (Depth += getNesting(T)) > 0; })
      .drop_front();
}

/// Append the tokens of \p Text, as if a macro at \p Loc had them.
static void appendText(Preprocessor &PP, OMPTokens &Tokens, StringRef Text,
                       SourceLocation Loc) {
  Token Scratch = makeToken(tok::raw_identifier, Loc);
  PP.CreateString(Text, Scratch);
  Lexer Reader(Scratch.getLocation(), PP.getLangOpts(),
               Scratch.getRawIdentifier().begin(),
               Scratch.getRawIdentifier().begin(),
               Scratch.getRawIdentifier().end());
  for (Token T; Reader.LexFromRawLexer(T), T.isNot(tok::eof);) {
    if (T.is(tok::raw_identifier))
      PP.LookUpIdentifierInfo(T);
    T.setLocation(PP.getSourceManager().createExpansionLoc(T.getLocation(), Loc,
                                                           Loc, T.getLength()));
    Tokens.push_back(T);
  }
}

static bool refuse(Preprocessor &PP, SourceLocation Loc, StringRef Why) {
  PP.Diag(Loc,
          PP.getDiagnostics().getCustomDiagID(
              DiagnosticsEngine::Error, "'target_device' is not supported %0"))
      << Why;
  return false;
}

/// Append the condition for the selectors \p Set.
static bool appendCondition(Preprocessor &PP, ArrayRef<Token> Set,
                            SourceLocation Loc, OMPTokens &Tokens) {
  const bool IsDevice = PP.getLangOpts().OpenMPIsTargetDevice;
  const llvm::Triple &Own = PP.getTargetInfo().getTriple();
  // The host comes first. A device's code can run no construct elsewhere.
  SmallVector<OMPContext, 2> Contexts;
  Contexts.emplace_back(IsDevice, Own);
  for (const llvm::Triple &Target : PP.getLangOpts().OMPTargetTriples)
    Contexts.emplace_back(/*IsDeviceCompilation=*/true, Target);
  SmallVector<bool, 2> Matches(Contexts.size(), true);

  OMPTokens Number;
  appendText(PP, Number, "omp_get_default_device()", Loc);
  while (!Set.empty()) {
    const Token &Name = Set.front();
    if (Set.size() < 3 || Set[1].isNot(tok::l_paren) ||
        !(isWord(Name, "device_num") || isWord(Name, "kind") ||
          isWord(Name, "arch")))
      return refuse(
          PP, Name.getLocation(),
          "with selectors other than 'kind', 'arch' and 'device_num'");
    const ArrayRef<Token> Values = getInside(Set.drop_front());
    Set = Set.drop_front(std::min(Set.size(), Values.size() + 4));
    if (isWord(Name, "device_num")) {
      Number.assign(Values.begin(), Values.end());
      continue;
    }
    for (const Token &Value : llvm::make_filter_range(
             Values, [](const Token &T) { return T.isNot(tok::comma); })) {
      const TraitProperty Property = getOpenMPContextTraitPropertyKind(
          TraitSet::device,
          isWord(Name, "kind") ? TraitSelector::device_kind
                               : TraitSelector::device_arch,
          StringRef(PP.getSpelling(Value)).trim('"'));
      for (auto [Context, Match] : llvm::zip_equal(Contexts, Matches))
        Match =
            Match && Context.ActiveTraits.test(static_cast<unsigned>(Property));
    }
  }
  if (!llvm::all_equal(llvm::drop_begin(Matches)))
    return refuse(PP, Loc, "if only some of the offload targets match it");

  appendText(PP, Tokens, "((unsigned)(", Loc);
  Tokens.append(Number);
  appendText(PP, Tokens,
             (") < (unsigned)omp_get_num_devices() ? " +
              Twine(static_cast<int>(Matches.back())) + " : " +
              Twine(static_cast<int>(Matches.front())) + ")")
                 .str(),
             Loc);
  return true;
}

/// Do the work of lowerTargetDeviceSelectors for the inside of one clause.
static bool lowerClause(Preprocessor &PP, ArrayRef<Token> Clause,
                        OMPTokens &Result) {
  auto StartsSet = [](ArrayRef<Token> T) {
    return T.size() > 3 && T[1].is(tok::equal) && T[2].is(tok::l_brace);
  };
  SmallVector<ArrayRef<Token>, 4> Sets;
  ArrayRef<Token> Rest = Clause;
  while (StartsSet(Rest)) {
    Sets.push_back(Rest.take_front(getInside(Rest.drop_front(2)).size() + 4));
    Rest = Rest.drop_front(Sets.back().size());
    if (!Rest.empty() && Rest.front().is(tok::comma))
      Rest = Rest.drop_front();
  }
  if (llvm::none_of(Sets, [](ArrayRef<Token> Set) {
        return isWord(Set.front(), "target_device");
      })) {
    llvm::append_range(Result, Clause);
    return true;
  }

  const SourceLocation Loc = Clause.front().getLocation();
  OMPTokens Condition;
  for (const ArrayRef<Token> Set : Sets) {
    const ArrayRef<Token> Selectors = getInside(Set.drop_front(2));
    if (isWord(Set.front(), "target_device")) {
      if (!appendCondition(PP, Selectors, Loc, Condition))
        return false;
    } else if (isWord(Set.front(), "user") && !Selectors.empty()) {
      llvm::append_range(Condition, Selectors.drop_front());
    } else {
      llvm::append_range(Result, Set);
      appendText(PP, Result, ",", Loc);
      continue;
    }
    appendText(PP, Condition, "&&", Loc);
  }
  appendText(PP, Result, "user = {condition(", Loc);
  llvm::append_range(Result, llvm::drop_end(Condition));
  appendText(PP, Result, ")}", Loc);
  llvm::append_range(Result, Rest);
  return true;
}

bool clang::lowerTargetDeviceSelectors(Preprocessor &PP, OMPTokens &Clauses) {
  OMPTokens Result;
  for (ArrayRef<Token> Rest = Clauses; !Rest.empty();) {
    Result.push_back(Rest.front());
    const ArrayRef<Token> Clause =
        Rest.front().is(tok::l_paren) ? getInside(Rest) : ArrayRef<Token>();
    if (!lowerClause(PP, Clause, Result))
      return false;
    Rest = Rest.drop_front(Clause.size() + 1);
  }
  Clauses = std::move(Result);
  return true;
}

bool clang::isTargetConstruct(ArrayRef<Token> Variant) {
  return !Variant.empty() && isWord(Variant[0], "target");
}

void clang::setDevice(OMPContext &Context, bool IsTarget,
                      const llvm::Triple &Device) {
  Context.ActiveTraits = OMPContext(IsTarget, Device).ActiveTraits;
  for (const TraitProperty Construct : Context.ConstructTraits)
    Context.ActiveTraits.set(static_cast<unsigned>(Construct));
}

bool clang::takesStatement(ArrayRef<Token> Variant) {
  if (Variant.size() > 1 && isWord(Variant[0], "target"))
    return !isWord(Variant[1], "update") && !isWord(Variant[1], "enter") &&
           !isWord(Variant[1], "exit");
  static constexpr llvm::StringLiteral Alone[] = {
      "barrier", "cancel",  "cancellation", "depobj",   "error",
      "flush",   "interop", "nothing",      "taskwait", "taskyield"};
  return !Variant.empty() && llvm::none_of(Alone, [&](StringRef Name) {
    return isWord(Variant[0], Name);
  });
}

/// The position after the first token from \p I on that is of \p Kind, and in
/// no bracket that opens on the way.
static unsigned skipPast(Preprocessor &PP, unsigned I, tok::TokenKind Kind) {
  for (int Depth = 0; PP.LookAhead(I).isNot(tok::eof); ++I) {
    Depth += getNesting(PP.LookAhead(I));
    if (Depth < 0)
      break;
    if (!Depth && PP.LookAhead(I).is(Kind))
      return I + 1;
  }
  return I;
}

static unsigned skipStatement(Preprocessor &PP, unsigned I) {
  switch (PP.LookAhead(I).getKind()) {
  case tok::l_brace:
    return skipPast(PP, I, tok::r_brace);
  case tok::kw_for:
  case tok::kw_switch:
  case tok::kw_while:
    return skipStatement(PP, skipPast(PP, I, tok::r_paren));
  case tok::kw_if:
    I = skipStatement(PP, skipPast(PP, I, tok::r_paren));
    return PP.LookAhead(I).is(tok::kw_else) ? skipStatement(PP, I + 1) : I;
  case tok::kw_do:
    return skipPast(PP, skipStatement(PP, I + 1), tok::semi);
  case tok::kw_try:
    do
      I = skipPast(PP, I, tok::r_brace);
    while (PP.LookAhead(I).is(tok::kw_catch));
    return I;
  case tok::annot_pragma_openmp:
    return skipStatement(PP, skipPast(PP, I, tok::annot_pragma_openmp_end));
  default:
    return PP.LookAhead(I).isAnnotation() ? skipStatement(PP, I + 1)
                                          : skipPast(PP, I, tok::semi);
  }
}

unsigned clang::measureStatement(Preprocessor &PP) {
  return skipStatement(PP, 0);
}
