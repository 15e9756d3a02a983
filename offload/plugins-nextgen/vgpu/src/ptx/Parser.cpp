//===- Parser.cpp - From the text of PTX to its tree ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Recursive descent, with one token of lookahead. After an error the text
// counts as ended, so every loop stops and only the first error is kept.
//
//===----------------------------------------------------------------------===//

#include "Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/bit.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;
using namespace llvm::omp::target::vgpu::ptx;

std::optional<DataType> DataType::parse(StringRef Name) {
  if (Name == "pred")
    return DataType{Bits, 1, 1};
  DataType Result;
  Result.NumPacked = Name.consume_back("x2") ? 2 : 1;
  if (Name.consume_front("bf"))
    Result.Is = BFloat;
  else if (Name.consume_front("f"))
    Result.Is = Real;
  else if (Name.consume_front("u"))
    Result.Is = Unsigned;
  else if (Name.consume_front("s"))
    Result.Is = Signed;
  else if (!Name.consume_front("b"))
    return std::nullopt;
  if (Name.getAsInteger(10, Result.Width))
    return std::nullopt;
  const bool IsHalf = Result.Width == 16;
  if (Result.NumPacked == 2 || Result.Is == BFloat
          ? !IsHalf
          : !IsHalf && Result.Width != 32 && Result.Width != 64 &&
                (Result.isReal() || !is_contained({8U, 128U}, Result.Width)))
    return std::nullopt;
  return Result;
}

std::optional<Space> ptx::parseSpace(StringRef Name) {
  return StringSwitch<std::optional<Space>>(Name)
      .Case("reg", Space::Register)
      .Case("param", Space::Parameter)
      .Case("local", Space::Local)
      .Cases("shared", "shared::cta", Space::Shared)
      .Case("global", Space::Global)
      .Case("const", Space::Const)
      .Default(std::nullopt);
}

static bool isNameCharacter(char C) {
  return isAlnum(C) || C == '_' || C == '$' || C == '%';
}

/// The length of the token that \p Text starts with. A directive ends at the
/// next dot, while an opcode or a register takes its modifiers along.
static size_t measureToken(StringRef Text) {
  if (Text.front() == '"')
    return std::min(Text.find('"', 1), Text.size() - 1) + 1;
  const bool IsDirective = Text.front() == '.';
  if (!IsDirective && !isNameCharacter(Text.front()))
    return 1;
  size_t End = 1;
  while (End != Text.size()) {
    if (Text.substr(End).starts_with("::"))
      End += 2;
    else if (isNameCharacter(Text[End]) || (Text[End] == '.' && !IsDirective))
      ++End;
    else
      break;
  }
  return End;
}

namespace {

class Parser {
public:
  explicit Parser(StringRef Text) : Text(Text), Rest(Text) { advance(); }

  template <typename T> Expected<T> finish(T Result) {
    if (!Token.empty())
      fail("the end");
    if (!Failure.empty())
      return createStringError(Failure);
    return Result;
  }

  Unit parseUnit() {
    Unit Result;
    while (!Token.empty()) {
      if (is_contained({".version", ".target", ".address_size"}, Token))
        skipThrough('\n');
      else if (accept(".file"))
        parseFile(Result);
      else if (Token == ".section")
        skipThrough('}');
      else if (accept(".alias"))
        parseAlias(Result);
      else
        parseDeclaration(Result);
    }
    return Result;
  }

  /// Stops at the closing brace.
  Block parseBlock() {
    Block Result;
    while (!Token.empty() && Token != "}") {
      if (accept(".loc")) {
        File = parseNumber();
        Line = parseLastNumberOfLine();
      } else if (Token == ".pragma" || Token == ".callprototype") {
        // Skip the prototype of an indirect call: the translator takes the
        // types from the call's own parameters.
        skipThrough(';');
      } else if (Token.starts_with(".")) {
        parseVariables(Linkage::Internal, Result.Variables);
      } else if (!accept(";")) {
        Result.Statements.push_back(parseStatement());
      }
    }
    return Result;
  }

private:
  void advance() {
    for (Rest = Rest.ltrim(); Rest.starts_with("//") || Rest.starts_with("/*");)
      Rest = Rest.split(Rest[1] == '/' ? "\n" : "*/").second.ltrim();
    Token = Rest.take_front(Rest.empty() ? 0 : measureToken(Rest));
    Rest = Rest.drop_front(Token.size());
  }

  void skipThrough(char End) {
    Rest = Rest.split(End).second;
    advance();
  }

  void fail(const Twine &Wanted) {
    if (Failure.empty()) {
      const size_t Offset = Text.size() - Rest.size();
      Failure = ("line " + Twine(Text.take_front(Offset).count('\n') + 1) +
                 " of the PTX: expected " + Wanted + ", not '" + Token + "'")
                    .str();
    }
    Token = Rest = "";
  }

  bool accept(StringRef Wanted) {
    if (Token != Wanted)
      return false;
    advance();
    return true;
  }

  void expect(StringRef Wanted) {
    if (!accept(Wanted))
      fail("'" + Wanted + "'");
  }

  bool isAtNumber() const { return !Token.empty() && isDigit(Token.front()); }

  StringRef parseName() {
    const StringRef Name = Token;
    if (Name.empty() || !isNameCharacter(Name.front()))
      fail("a name");
    advance();
    return Name;
  }

  uint64_t readNumber() {
    uint64_t Number = 0;
    if (Token.rtrim('U').getAsInteger(0, Number))
      fail("a number");
    return Number;
  }

  uint64_t parseNumber() {
    const bool IsNegative = accept("-");
    const uint64_t Number = readNumber();
    advance();
    return IsNegative ? -Number : Number;
  }

  /// What follows the number on its line is of no interest.
  uint64_t parseLastNumberOfLine() {
    const uint64_t Number = readNumber();
    skipThrough('\n');
    return Number;
  }

  uint64_t parseOffset() {
    return accept("+") || Token == "-" ? parseNumber() : 0;
  }

  void parseFile(Unit &Result) {
    std::string &Path = Result.Files[parseNumber()];
    // The directory, if there is one, comes first.
    for (; Token.starts_with("\""); advance())
      Path = unescape(Token.drop_front().drop_back());
  }

  /// The assembly printer writes a byte past ASCII as three octal digits.
  static std::string unescape(StringRef Quoted) {
    std::string Plain;
    while (!Quoted.empty()) {
      uint8_t Byte = 0;
      if (Quoted.consume_front("\\") &&
          !Quoted.take_front(3).getAsInteger(8, Byte)) {
        Plain += static_cast<char>(Byte);
        Quoted = Quoted.substr(3);
      } else {
        Plain += Quoted.take_front();
        Quoted = Quoted.substr(1);
      }
    }
    return Plain;
  }

  void parseAlias(Unit &Result) {
    const StringRef Alias = parseName();
    expect(",");
    Result.Aliases.emplace_back(Alias, parseName());
    expect(";");
  }

  void parseDeclaration(Unit &Result) {
    const Linkage Link = StringSwitch<Linkage>(Token)
                             .Case(".visible", Linkage::Visible)
                             .Cases(".weak", ".common", Linkage::Weak)
                             .Case(".extern", Linkage::Extern)
                             .Default(Linkage::Internal);
    if (Link != Linkage::Internal)
      advance();
    if (Token == ".entry" || Token == ".func")
      Result.Routines.push_back(parseRoutine(Link));
    else
      parseVariables(Link, Result.Variables);
  }

  /// The directives before a variable's name.
  Variable parseVariableKind() {
    Variable Result;
    const std::optional<Space> Where = parseSpace(Token.substr(1));
    if (!Where) {
      fail("a directive that the virtual GPU knows");
      return Result;
    }
    Result.Where = *Where;
    advance();
    while (Token.starts_with(".")) {
      if (accept(".align")) {
        Result.Alignment = parseNumber();
        continue;
      }
      if (const auto Element = DataType::parse(Token.substr(1)))
        Result.Element = *Element;
      // A kernel's parameter may say where it points.
      else if (Token != ".ptr" && !parseSpace(Token.substr(1)))
        fail("a type");
      advance();
    }
    if (!Result.Element.Width)
      fail("a type");
    return Result;
  }

  Variable parseDeclarator(Variable Result) {
    Result.Name = parseName();
    if (accept("<")) {
      Result.IsRange = true;
      parseNumber();
      expect(">");
    } else if (accept("[")) {
      Result.Length = Token == "]" ? 0 : parseNumber();
      expect("]");
    }
    if (accept("=")) {
      Operand Value = parseOperand();
      if (Value.Is == Operand::List)
        Result.Initializer = std::move(Value.Elements);
      else
        Result.Initializer.push_back(std::move(Value));
    }
    return Result;
  }

  void parseVariables(Linkage Link, std::vector<Variable> &Result) {
    Variable Kind = parseVariableKind();
    Kind.Link = Link;
    do
      Result.push_back(parseDeclarator(Kind));
    while (accept(","));
    expect(";");
  }

  Routine parseRoutine(Linkage Link) {
    Routine Result;
    Result.Link = Link;
    Result.IsKernel = Token == ".entry";
    advance();
    if (accept("(")) {
      Result.Result = parseDeclarator(parseVariableKind());
      expect(")");
    }
    Result.Name = parseName();
    if (accept("(") && !accept(")")) {
      do
        Result.Parameters.push_back(parseDeclarator(parseVariableKind()));
      while (accept(","));
      expect(")");
    }
    while (Token.starts_with(".")) {
      const bool BoundsTeam = Token == ".maxntid" || Token == ".reqntid";
      advance();
      uint64_t Product = 1;
      for (; isAtNumber(); accept(","))
        Product *= parseNumber();
      if (BoundsTeam)
        Result.MaxThreads = Product;
    }
    if (accept(";"))
      return Result;
    expect("{");
    Line = 0;
    Result.Body = parseBlock();
    expect("}");
    return Result;
  }

  Statement parseStatement() {
    Statement Result;
    Result.File = File;
    Result.Line = Line;
    if (accept("{")) {
      Result.Is = Statement::Scope;
      Result.Inner = std::make_unique<Block>(parseBlock());
      expect("}");
      return Result;
    }
    if (accept("@")) {
      Result.Guard.emplace().IsNegated = accept("!");
      Result.Guard->Name = parseName();
    }
    Result.Name = parseName();
    if (accept(":"))
      Result.Is = Statement::Label;
    else
      Result.Operands = parseOperands(";");
    return Result;
  }

  std::vector<Operand> parseOperands(StringRef End) {
    std::vector<Operand> Result;
    if (accept(End))
      return Result;
    do
      Result.push_back(parseOperand());
    while (accept(","));
    expect(End);
    return Result;
  }

  /// `x`, `generic(x)`, or either with an offset.
  Operand parseSymbol() {
    Operand Result;
    Result.IsNegated = accept("!");
    Result.Name = parseName();
    if (Result.Name == "generic" && accept("(")) {
      Result.Name = parseName();
      expect(")");
    }
    Result.Number = parseOffset();
    return Result;
  }

  Operand parseLiteral() {
    Operand Result;
    const bool IsNegative = accept("-");
    double Decimal = 0;
    if (Token.starts_with_insensitive("0f") ||
        Token.starts_with_insensitive("0d")) {
      Result.Is = toLower(Token[1]) == 'f' ? Operand::Float : Operand::Double;
      if (Token.drop_front(2).getAsInteger(16, Result.Number))
        fail("a number");
    } else if (Token.contains('.') && to_float(Token, Decimal)) {
      Result.Is = Operand::Double;
      Result.Number = bit_cast<uint64_t>(Decimal);
    } else {
      Result.Is = Operand::Integer;
      Result.Number = readNumber();
    }
    advance();
    if (IsNegative && Result.Is == Operand::Integer)
      Result.Number = -Result.Number;
    else if (IsNegative)
      Result.Number ^= uint64_t(1) << (Result.Is == Operand::Float ? 31 : 63);

    if (accept("(")) {
      Result = parseSymbol();
      Result.Is = Operand::ByteOfAddress;
      expect(")");
    }
    return Result;
  }

  Operand parseOperand() {
    if (isAtNumber() || Token == "-")
      return parseLiteral();
    Operand Result;
    if (accept("[")) {
      Result = isAtNumber() ? parseLiteral() : parseSymbol();
      Result.Is = Operand::Address;
      expect("]");
      return Result;
    }
    Result.Is = Operand::List;
    if (accept("{") || Token == "(") {
      Result.Elements = parseOperands(accept("(") ? ")" : "}");
      return Result;
    }
    Operand First = parseSymbol();
    if (!accept("|"))
      return First;
    Result.Elements = {First, parseSymbol()};
    return Result;
  }

  const StringRef Text;
  StringRef Rest;
  /// Empty at the end.
  StringRef Token;
  std::string Failure;
  unsigned File = 0;
  unsigned Line = 0;
};

} // namespace

Expected<Unit> ptx::parseUnit(StringRef Text) {
  Parser P(Text);
  return P.finish(P.parseUnit());
}

Expected<Block> ptx::parseStatements(StringRef Text) {
  Parser P(Text);
  return P.finish(P.parseBlock());
}
