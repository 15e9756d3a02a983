! What keeps a sum from being reproducible is an error at its line.

! DEFINE: %{refuse} = not %flang_fc1 -emit-llvm -fopenmp -fopenmp-version=52 -cpp \
! DEFINE:   -mllvm -openmp-reproducible-sums %s -o /dev/null
! RUN: %{refuse} -DBODIES 2>&1 | FileCheck %s --check-prefix=BODY
! RUN: %{refuse} -DBODIES -debug-info-kind=standalone 2>&1 | FileCheck %s --check-prefix=BODY
! RUN: %{refuse} -DTASKS 2>&1 | FileCheck %s --check-prefix=TASKS
! RUN: %{refuse} -DWIDE 2>&1 | FileCheck %s --check-prefix=WIDE
! RUN: %{refuse} -DDERIVED 2>&1 | FileCheck %s --check-prefix=DERIVED
! RUN: %{refuse} -ffast-math 2>&1 | FileCheck %s --check-prefix=FAST

subroutine refused(x, n, s, h, wide)
  type pair
    real :: a, b
  end type
  !$omp declare reduction(+: pair: omp_out = pair(omp_out%a + omp_in%a, 0))
  real(8) :: x(n), s, h(3)
  real(16) :: wide
  type(pair) :: p

#if BODIES
  !$omp target teams distribute parallel do reduction(+: s) nowait
  do i = 1, n
    s = s + x(i)
    ! BODY-DAG: errors.f90:[[#@LINE+1]]:{{.*}} the sum 's' cannot be reproducible: this line uses the partial sum
    x(i) = s
  end do
  !$omp simd reduction(+: h)
  do i = 1, n
    ! BODY-DAG: errors.f90:[[#@LINE+1]]:{{.*}} the sum 'h' cannot be reproducible: this assignment
    h = h(3:1:-1) + x(i)
  end do
#elif TASKS
  ! TASKS: errors.f90":[[#@LINE+1]]:{{.*}} the sum 's' cannot be reproducible: tasks take part in it
  !$omp taskloop reduction(+: s)
  do i = 1, n
    s = s + x(i)
  end do
#elif WIDE
  ! WIDE: errors.f90":[[#@LINE+1]]:{{.*}} the sum 'wide' cannot be reproducible: {{.*}} up to 64 bits
  !$omp parallel reduction(+: wide)
  wide = wide + 1
  !$omp end parallel
#elif DERIVED
  ! DERIVED: errors.f90":[[#@LINE+1]]:{{.*}} the sum 'p' cannot be reproducible: it has a derived type
  !$omp parallel reduction(+: p)
  p%a = p%a + 1
  !$omp end parallel
#else
  !$omp parallel do reduction(+: s)
  do i = 1, n
    ! FAST: errors.f90:[[#@LINE+1]]:{{.*}} the sum 's' cannot be reproducible: -ffast-math
    s = s + x(i)
  end do
#endif
end subroutine
