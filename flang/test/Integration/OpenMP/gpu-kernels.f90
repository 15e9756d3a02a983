! Which regions become kernels that never fork, and what the host passes.

! REQUIRES: nvptx-registered-target
! RUN: %flang_fc1 -emit-llvm -fopenmp %s -o - | FileCheck %s --check-prefix=HOST
! RUN: %flang_fc1 -emit-llvm -fopenmp -fopenmp-is-target-device \
! RUN:   -triple nvptx64-nvidia-cuda -target-cpu sm_90 %s -o - \
! RUN:   | FileCheck %s --implicit-check-not=__kmpc_reduce --implicit-check-not=_FortranAio

! HOST-LABEL: define void @combined_(
! HOST: call i32 @__tgt_target_kernel(ptr @{{.*}}, i64 -1, i32 %{{.*}}, i32 %{{.*}}, ptr
! CHECK-LABEL: define {{.*}}_combined__l{{[0-9]+}}(
! CHECK:     call void @__kmpc_gpu_parallel_kernel_init(
! CHECK-NOT: __kmpc_parallel_51
! CHECK:     call i32 @__kmpc_gpu_arrive_is_last(
subroutine combined(x, n, s)
  real(8) :: x(n), s
  print *, 'only the host has this'
  !$omp target teams distribute parallel do reduction(+: s) num_teams(n / 8) thread_limit(n)
  do i = 1, n
    s = s + x(i)
  end do
end subroutine

! CHECK-LABEL: define {{.*}}_histogram__l{{[0-9]+}}(
! CHECK: %[[BIN:[0-9]+]] = getelementptr i8, {{.*}} @__omp_reduction_bins
! CHECK: atomicrmw add ptr %[[BIN]], i32 %{{.*}} monotonic
subroutine histogram(bins)
  integer :: bins(256)
  !$omp target teams distribute parallel do reduction(+: bins)
  do i = 1, 1000
    bins(mod(i, 256) + 1) = bins(mod(i, 256) + 1) + 1
  end do
end subroutine

! A thread could change x(1) before another has read it.
! CHECK-LABEL: define {{.*}}_reads_first__l{{[0-9]+}}(
! CHECK: call i32 @__kmpc_target_init(
! CHECK: call align 8 ptr @__kmpc_alloc_shared(
! CHECK: call void @__kmpc_parallel_51({{.*}}_omp_outlined, ptr @{{.*}}_omp_outlined_wrapper,
subroutine reads_first(x)
  real :: x(9), first
  !$omp target
  first = x(1)
  !$omp parallel do
  do i = 1, 9
    x(i) = x(i) / first
  end do
  !$omp end target
end subroutine
