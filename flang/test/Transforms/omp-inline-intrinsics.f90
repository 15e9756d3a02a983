! Array intrinsics and assignments of a small fixed size need no call, and so
! neither a descriptor nor the heap.

! REQUIRES: amdgpu-registered-target
! RUN: %flang_fc1 -emit-llvm -o - -fopenmp -fopenmp-is-target-device \
! RUN:   -triple amdgcn-amd-amdhsa %s | FileCheck %s \
! RUN:   --implicit-check-not=_FortranA --implicit-check-not=@malloc

! CHECK: define {{.*}} @small_
subroutine small(a, v, r)
  !$omp declare target
  real(8) :: a(3, 3), v(3), r
  a = matmul(a, transpose(a))
  v = matmul(a, v) + sum(a, 1) + maxval(a, 2, a < 0)
  r = norm2(v) + product(v) + minval(v) + dot_product(v, v) + &
      sum(minloc(a)) + maxloc(v, 1) + count(a > 0)
  if (any(v > 0) .and. all(a > 0)) v = v(3:1:-1)
end subroutine
