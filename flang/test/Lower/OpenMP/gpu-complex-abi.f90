! These are the types that Clang gives the same functions in C.

! REQUIRES: amdgpu-registered-target, nvptx-registered-target
! RUN: %flang_fc1 -triple amdgcn-amd-amdhsa -emit-llvm %s -o - | FileCheck %s --check-prefix=AMD
! RUN: %flang_fc1 -triple nvptx64-nvidia-cuda -emit-llvm %s -o - | FileCheck %s --check-prefix=NVPTX

! AMD: define [2 x i32] @single([2 x i32] %0)
! NVPTX: define { float, float } @single(ptr byval({ float, float }) align 4 %0)
complex(4) function single(z) bind(c)
  complex(4), value :: z
  single = z
end function

! AMD: define { double, double } @double(double %0, double %1)
! NVPTX: define { double, double } @double(ptr byval({ double, double }) align 8 %0)
complex(8) function double(z) bind(c)
  complex(8), value :: z
  double = z
end function
