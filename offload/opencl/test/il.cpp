// Programs that are made from SPIR-V.
// RUN: %build
// RUN: echo 'typedef struct { int A; float B; } S; int f(S X) { return X.A + sqrt(X.B) + get_global_size(0); }' | %bitcode - -o f.bc
// RUN: echo 'int g(int); kernel void k(global int *P) { atomic_add(P + get_global_id(0), g(4)); }' | %bitcode - -o k.bc
// RUN: %spirv f.bc && %spirv k.bc
// RUN: spirv-as --target-env spv1.0 %S/Inputs/constants.spvasm -o constants.spv
// RUN: %t

#include "Inputs/Harness.h"

#include <CL/cl_ext.h>

static void testLinking() {
  cl_program Function = fromIL(readFile("f.spv"));
  cl_program Kernel = fromIL(readFile("k.spv"));
  cl_program Middle =
      object("typedef struct { int A; float B; } S; int f(S);\n"
             "int g(int X) { return f((S){X, 100}) * get_global_size(0); }");
  expectEqual(run(linked({Kernel, Middle, Function})), 15);

  expectEqual(tryCompile(Function), CL_SUCCESS);
  expectEqual(typeOf(Function), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  cl_program Library = linked({Function, Middle}, "-create-library");
  expectEqual(run(linked({Library, Kernel})), 15);

  expectEqual(tryBuild(Kernel), CL_BUILD_PROGRAM_FAILURE);
  expectIn(logOf(Kernel), "undefined symbol 'g'");
  expectIn(logOf(tryLink({Kernel, object("int g(long X) { return X; }")})),
           "mismatched types for 'g'");
}

static void testConstants() {
  std::string IL = readFile("constants.spv");
  cl_program P = fromIL(IL);
  expectEqual(run(built(P)), -1);
  cl_uchar True = 2;
  cl_int Number = 77;
  auto *Set = clSetProgramSpecializationConstant;
  expectEqual(Set(P, 8, 1, &True), CL_SUCCESS);
  expectEqual(run(built(P)), 5);
  expectEqual(Set(P, 7, 4, &Number), CL_SUCCESS);
  expectEqual(run(built(P)), 77);
  expectEqual(Set(P, 9, 4, &Number), CL_INVALID_SPEC_ID);
  expectEqual(Set(P, 7, 1, &Number), CL_INVALID_VALUE);
  expectEqual(Set(P, 7, 4, nullptr), CL_INVALID_VALUE);
  expectEqual(Set(source(""), 7, 4, &Number), CL_INVALID_PROGRAM);

  std::string Back(IL.size(), 0);
  clGetProgramInfo(P, CL_PROGRAM_IL, Back.size(), Back.data(), nullptr);
  expect(Back == IL);
  expectEqual(text(clGetProgramInfo, P, CL_PROGRAM_SOURCE), "");
}

static void testBadIL() {
  std::string IL = readFile("k.spv");
  // Cut before its entry point, a module may be valid and empty.
  for (size_t Size = IL.find(std::string("k\0\0", 3)); Size < IL.size();
       Size += 2) {
    expect(!fromIL(IL.substr(0, Size)));
    expectEqual(Status, CL_INVALID_VALUE);
  }
}

static void testExtensionFunction() {
  auto Create = reinterpret_cast<clCreateProgramWithILKHR_fn>(
      clGetExtensionFunctionAddressForPlatform(Platform,
                                               "clCreateProgramWithILKHR"));
  std::string IL = readFile("k.spv");
  cl_program P = linked({Create(Context, IL.data(), IL.size(), nullptr),
                         object("int g(int X) { return X; }")});
  expectIn(binaryOf(P), "OCLLINK");
}

int main() {
  setUp();
  testLinking();
  testConstants();
  testBadIL();
  testExtensionFunction();
}
