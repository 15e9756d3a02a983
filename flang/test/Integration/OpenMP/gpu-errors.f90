! What a GPU lacks is an error, with its line.

! REQUIRES: amdgpu-registered-target
! DEFINE: %{compile} = not %flang_fc1 -emit-llvm -o - -fopenmp -fopenmp-version=52 \
! DEFINE:   -fopenmp-is-target-device -triple amdgcn-amd-amdhsa -module-dir %t
! RUN: split-file --leading-lines %s %t
! RUN: %{compile} %t/library.f90 2>&1 | FileCheck %t/library.f90
! RUN: %{compile} %t/deep.f90 2>&1 | FileCheck %t/deep.f90
! RUN: %{compile} %t/ordered.f90 2>&1 | FileCheck %t/ordered.f90
! RUN: %{compile} %t/copyprivate.f90 2>&1 | FileCheck %t/copyprivate.f90

!--- library.f90
subroutine prints()
  !$omp target
  ! CHECK: error: {{.*}}:[[#@LINE+1]]:{{.*}} not available on a GPU: input and output
  write (10, *) 1
  !$omp end target
end subroutine

subroutine finds(a, k)
  real :: a(2)
  !$omp target
  ! CHECK: error: {{.*}}:[[#@LINE+1]]:{{.*}} the run-time library's Findloc
  k = findloc(a, 1., 1)
  !$omp end target
end subroutine

subroutine extends(x)
  real(16) :: x(2)
  !$omp target
  ! CHECK: error: {{.*}}:[[#@LINE+1]]:{{.*}} REAL and COMPLEX of kinds 10 and 16
  x(1) = x(1) * x(2)
  !$omp end target
end subroutine

!--- deep.f90
type list
  integer, allocatable :: items(:)
end type
type(list) :: a, b
!$omp target
! CHECK: error: {{.*}}:[[#@LINE+1]]:{{.*}} has allocatable components
a = b
!$omp end target
end

!--- ordered.f90
!$omp target parallel
! CHECK: error: {{.*}}:[[#@LINE+1]]:{{.*}} on a GPU: the ordered clause
!$omp do ordered
do i = 1, 9
end do
!$omp end target parallel
end

!--- copyprivate.f90
!$omp target parallel private(k)
! CHECK: error: {{.*}}:[[#@LINE+1]]:{{.*}} copyprivate
!$omp single
k = 1
!$omp end single copyprivate(k)
!$omp end target parallel
end
