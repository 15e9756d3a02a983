// A driver that takes no SPIR-V gets every call, and the layer says so once.
// RUN: %build && %build-spy && %with-spy SPY_NO_IL=1 %t 2>&1 | FileCheck %s
// RUN: test ! -e spied.spv

// CHECK:     OpenCL link layer: '{{.*}}' takes no SPIR-V
// CHECK-NOT: OpenCL link layer

#include "Inputs/Harness.h"

int main() {
  setUp();
  cl_program P = linked(
      {object("int f();" + storing("f()")), object("int f() { return 7; }")});
  expectEqual(run(P), 7);
  std::string Binary = binaryOf(P);
  expect(Binary.find("OCLLINK") == std::string::npos);
  expectEqual(run(built(fromBinary(Binary))), 7);
}
