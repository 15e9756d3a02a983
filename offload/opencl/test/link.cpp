// What units can share, and what the driver gets.
// RUN: %build && %build-spy && %with-spy %t
// RUN: spirv-val whole.spv && spirv-dis whole.spv | FileCheck %s

// The one call is the translator's, from the entry point to the kernel's body.
// CHECK-NOT: LinkageAttributes "{{scale|shift|unused|Table}}"
// CHECK:     OpFunctionCall %void %k
// CHECK-NOT: OpFunctionCall

#include "Inputs/Harness.h"

static void testWholeProgram() {
  std::string Pair = "typedef struct Pair { char Tag; long Value; "
                     "constant struct Pair *Next; } Pair;\n";
  cl_program Library = linked(
      {object(Pair + "static int own() { return 2; }\n"
                     "Pair scale(Pair P) { P.Value *= own(); return P; }"),
       object("constant int Table[64] = {100, 200};\n"
              "int missing(); int unused() { return missing(); }")},
      "-create-library");
  expectEqual(typeOf(Library), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  cl_program Outer =
      linked({Library, object("inline int own() { return 3000; }\n"
                              "int shift(int X) { return X + own(); }")},
             "-create-library");
  cl_program P = linked({object(Pair +
                                "Pair scale(Pair); int shift(const int);\n"
                                "extern constant int Table[];\n" +
                                storing("shift(scale((Pair){1, 21, 0}).Value) "
                                        "+ Table[1] + Table[*Out]")),
                         Outer});
  expectEqual(typeOf(P), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  expectEqual(logOf(P), "");
  expectEqual(run(P), 3342);
  writeFile("whole.spv", readFile("spied.spv"));
}

static void testVariables() {
  cl_program P = linked(
      {object("global int Count = 5; int next() { return ++Count; }",
              "-cl-std=CL3.0"),
       object("extern global int Count; int next(); int twice(int);\n" +
                  storing("(next(), twice(Count))"),
              "-cl-std=CL3.0"),
       object("int twice(int X) { return mul24(X, 2); }", "-cl-std=CL1.1")});
  expectEqual(run(P), 12);
  expectEqual(run(P), 14);
  expectEqual(value<size_t>(clGetProgramBuildInfo, P, Device,
                            CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE),
              sizeof(int));
}

static void testKernelCallsKernel() {
  cl_program P = linked(
      {object("kernel void inner(global int *Out) { *Out += 4; }"),
       object("kernel void inner(global int *); kernel void k(global int *Out)"
              "{ local int L; L = 1; barrier(CLK_LOCAL_MEM_FENCE); *Out = L;"
              "inner(Out); }")});
  expectEqual(run(P), 5);
  expectEqual(run(P, Device, "inner"), 4);
}

/// Inlining every call would copy the leaf 2^14 times.
static void testNestedCalls() {
  std::string Text = "int f0(int X) { return X + 1; }\n";
  for (int I = 1; I <= 14; ++I)
    Text += "int f" + show(I) + "(int X) { return f" + show(I - 1) + "(f" +
            show(I - 1) + "(X)); }\n";
  cl_program P = built(source(Text + storing("f14(*Out)")));
  expect(binaryOf(P).size() < 100000);
  expectEqual(run(P), 1 << 14);
}

/// The driver may relax arithmetic only if all of the code allows it.
static void testDriverOptions() {
  auto IsRelaxed = [](const Programs &Inputs, const char *Options) {
    linked(Inputs, Options);
    return readFile("spied.options").find("-cl-denorms-are-zero") !=
           std::string::npos;
  };
  const char *Flag = "-cl-denorms-are-zero";
  cl_program Main = object("int f();" + storing("f()"), Flag);
  cl_program Strict = object("int f() { return 1; }");
  expect(IsRelaxed({Main, object("int f() { return 1; }", Flag)}, ""));
  expect(!IsRelaxed({Main, Strict}, ""));
  expect(IsRelaxed({Main, Strict}, Flag));
  expect(!IsRelaxed({Main, linked({Strict}, "-create-library")}, Flag));
  expect(IsRelaxed(
      {Main, linked({Strict}, "-create-library -enable-link-options")}, Flag));
}

int main() {
  setUp();
  testWholeProgram();
  testVariables();
  testKernelCallsKernel();
  testNestedCalls();
  testDriverOptions();
}
