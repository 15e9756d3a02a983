// A link that cannot be right fails, and its log names the symbol.
// RUN: %build && %t

#include "Inputs/Harness.h"

static std::string failedLog(const std::vector<std::string> &Sources,
                             const char *Options = "",
                             int Line = __builtin_LINE()) {
  Programs Inputs;
  Inputs.reserve(Sources.size());
  for (const std::string &Text : Sources)
    Inputs.push_back(object(Text, "-cl-std=CL3.0", Line));
  cl_program P = tryLink(Inputs, Options);
  expectEqual(Status, CL_LINK_PROGRAM_FAILURE, Line);
  expectEqual(statusOf(P), CL_BUILD_ERROR, Line);
  expectEqual(typeOf(P), CL_PROGRAM_BINARY_TYPE_NONE, Line);
  expect(!clCreateKernel(P, "k", &Status), Line);
  expectEqual(Status, CL_INVALID_PROGRAM_EXECUTABLE, Line);
  return logOf(P);
}

static void testUndefined() {
  std::string Log =
      failedLog({"int absent(); extern constant int Table[2];\n\n" +
                 storing("absent() + Table[1]")});
  expectIn(Log, "<source>:3: error: undefined symbol 'absent', used in 'k'");
  expectIn(Log, "<source>:3: error: undefined symbol 'Table', used in 'k'");
  expectIn(failedLog({"__attribute__((overloadable)) int over(float);" +
                      storing("over(sin(1.0f))")}),
           "undefined symbol 'over(float)'");
  expectIn(failedLog({"int __reserved();" + storing("__reserved()")}),
           "undefined symbol '__reserved'");

  cl_program P = source("int absent();" + storing("absent()"));
  expectEqual(tryBuild(P), CL_BUILD_PROGRAM_FAILURE);
  expectIn(logOf(P), "undefined symbol 'absent'");
}

static void testDuplicates() {
  expectEqual(failedLog({"int f() { return 1; }", "\nint f() { return 1; }"},
                        "-create-library"),
              "input 1: <source>:2: error: duplicate symbol 'f'\n"
              "input 0: <source>:1: note: it is defined here too\n");
  expectIn(failedLog({"global int V;", "global int V;"}),
           "duplicate symbol 'V'");
  expectIn(failedLog({storing("1"), storing("2")}), "duplicate symbol 'k'");
}

static void testMismatches() {
  expectEqual(failedLog({"int f(global int *);" + storing("f(Out)"),
                         "\nint f(global float *P) { return *P; }"}),
              "input 0: <source>:1: error: mismatched types for 'f', which is "
              "'int f(global int *)' here\n"
              "input 1: <source>:2: note: and 'int f(global float *)' here\n");
  for (const char *Definition :
       {"int f(float X) { return X; }", "int f(uint X) { return X; }",
        "int f(int X, int Y) { return X; }", "long f(int X) { return X; }",
        "int f(int2 X) { return X.x; }", "constant int f = 1;"})
    expectIn(failedLog({"int f(int);" + storing("f(1)"), Definition}),
             "mismatched types for 'f'");
  for (const char *Members : {"int A; int B;", "float B; int A;", "int A;"})
    expectIn(failedLog({"struct S { int A; float B; }; int f(struct S *);" +
                            storing("f(&(struct S){1, 2})"),
                        "struct S {" + std::string(Members) +
                            "}; int f(struct S *P) { return P->A; }"}),
             "a type of that name differs");
  for (const char *Definition : {"global float V[2];", "global int V[3];",
                                 "constant int V[2] = {1, 2};"})
    expectIn(
        failedLog({"extern global int V[2];" + storing("V[0]"), Definition}),
        "mismatched types for 'V'");
}

/// Declarations that differ, but mean the same bits.
static void testMatches() {
  cl_program P = linked(
      {object("struct Hidden; typedef int Number; enum E { A = -1 };\n"
              "int f(const Number, global struct Hidden *, global void *,"
              " enum E); union U { int I; char C[9]; };"
              "extern constant union U V;" +
              storing("f(1, 0, Out, A) + V.I")),
       object("struct Hidden { int X; }; int f(int N, global struct Hidden *H,"
              " global const int *P, int E) { return N - E; }"
              "union U { int I; char C[9]; }; constant union U V = {40};")});
  expectEqual(run(P), 42);
}

static void testWhatSPIRVLacks() {
  expectIn(failedLog({"int g(int); int f(int X) { return X ? g(X) : 0; }" +
                          storing("f(*Out)"),
                      "int f(int); int g(int X) { return f(X - 1); }"}),
           "is recursive");
  expectIn(failedLog({storing("(_BitInt(33))*Out * *Out")}),
           "has no form in this device's SPIR-V");
}

static void testBadCalls() {
  auto Refusal = [](const Programs &Inputs, const char *Options = "") {
    expect(!tryLink(Inputs, Options));
    return Status;
  };
  cl_program Object = object(storing("1"));
  cl_program Executable = linked({Object});
  expectEqual(Refusal({}), CL_INVALID_VALUE);
  expectEqual(Refusal({Object, nullptr}), CL_INVALID_PROGRAM);
  expectEqual(Refusal({Object}, "-DX"), CL_INVALID_LINKER_OPTIONS);
  expectEqual(Refusal({Object}, "-enable-link-options"),
              CL_INVALID_LINKER_OPTIONS);
  expectEqual(Refusal({Object, source("int f();")}), CL_INVALID_OPERATION);
  expectEqual(Refusal({Object, Executable}), CL_INVALID_OPERATION);
  expectEqual(tryBuild(Executable), CL_INVALID_OPERATION);
  expectEqual(tryCompile(Executable), CL_INVALID_OPERATION);
}

int main() {
  setUp();
  testUndefined();
  testDuplicates();
  testMismatches();
  testMatches();
  testWhatSPIRVLacks();
  testBadCalls();
}
