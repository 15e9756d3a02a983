// OpenCL C that needs care on its way into SPIR-V, and back out of it.
// RUN: %build && %t | FileCheck %s

// CHECK-COUNT-2: text 1,2 0.5

#include "Inputs/Harness.h"

static void expectResult(const std::string &Unit, int Wanted,
                         int Line = __builtin_LINE()) {
  const char *Standard = "-cl-std=CL3.0";
  cl_program P = linked({object("int f(int);" + storing("f(*Out)"), Standard),
                         object(Unit, Standard, Line)},
                        "", Line);
  expectEqual(run(P), Wanted, Line);
  expectEqual(run(built(fromIL(codeOf(binaryOf(P))), "", Line)), Wanted, Line);
}

int main() {
  setUp();
  expectResult(R"(int f(int Zero) {
    return printf("%s %v2hld %g\n", "text", (int2)(1, 2), 0.5);
  })",
               0);
  expectResult(R"(int f(int Zero) {
    int A[40] = {0};
    A[Zero + 3] = 7;
    return A[3] + A[Zero];
  })",
               7);
  expectResult(R"(constant char *constant Names[] = {"ab", "cd"};
  global int Cell = 1000, *global Pointer = &Cell;
  int f(int Zero) { return Names[Zero + 1][1] + *Pointer; })",
               1000 + 'd');
  // The square of 4097 is no float, so only a fused operation gives 1.
  std::string Rest =
      "int f(int Zero) { float X = 4097 + Zero; return X * X - 16785408; }";
  if (value<cl_device_fp_config>(clGetDeviceInfo, Device,
                                 CL_DEVICE_SINGLE_FP_CONFIG) &
      CL_FP_FMA)
    expectResult(Rest, 1);
  expectResult("#pragma OPENCL FP_CONTRACT OFF\n" + Rest, 0);
  expectResult(R"(global atomic_float Sum = 1;
  int f(int Zero) {
    atomic_fetch_add(&Sum, 2.0f);
    return atomic_load(&Sum) + sub_group_reduce_add(10) +
           work_group_reduce_max(100) + convert_uchar_sat_rte(1e9f + Zero);
  })",
               368);
}
