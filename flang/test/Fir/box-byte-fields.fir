// A field of one byte is not aligned for a wider load.

// RUN: fir-opt --fir-to-llvm-ir="target=x86_64-unknown-linux-gnu" %s | FileCheck %s

// CHECK: %[[CODE:.*]] = llvm.load %{{.*}} -> i8
// CHECK: llvm.sext %[[CODE]] : i8 to i32
func.func @type_code(%box: !fir.class<none>) -> i32 {
  %code = fir.box_typecode %box : (!fir.class<none>) -> i32
  return %code : i32
}
