! Each form of `loop` uses the device, and two levels of loops need no fork.

! RUN: %fortran -O2 %s -o %t -Rpass=openmp -Rpass-missed=openmp 2>&1 \
! RUN:   | grep 'remark: The kernel' | %fcheck-generic --check-prefix=PLAN
! RUN: %t | %fcheck-generic
! REQUIRES: gpu
! CHECK: PASS

program loops
  implicit none
  integer, parameter :: rows = 7, columns = 300
  integer :: a(columns, rows), y(rows), scratch(columns), i, j, s, t
  a = reshape([(mod(i, 13), i = 1, rows * columns)], shape(a))

  s = 0
  ! PLAN-DAG: loops.f90:[[#@LINE+1]]:{{.*}} The kernel does not fork.
  !$omp target map(s)
  !$omp loop collapse(2) reduction(+: s)
  do j = 1, rows
    do i = 1, columns
      s = s + a(i, j)
    end do
  end do
  !$omp end target
  if (s /= sum(a)) error stop 'loop in target'

  ! PLAN-DAG: loops.f90:[[#@LINE+1]]:{{.*}} The kernel does not fork: all threads
  !$omp target teams loop private(s)
  do j = 1, rows
    s = j
    !$omp loop reduction(+: s)
    do i = 1, columns
      s = s + a(i, j)
    end do
    y(j) = s - j
  end do
  if (any(y /= sum(a, 1))) error stop 'inner loop'

  ! The inner loop has one t, so the threads share the outer one.
  ! PLAN-DAG: loops.f90:[[#@LINE+1]]:{{.*}} The kernel does not fork.
  !$omp target teams loop private(s, t)
  do j = 1, rows
    s = 0
    !$omp loop reduction(+: s)
    do i = 1, columns
      t = 2 * a(i, j)
      s = s + t
    end do
    y(j) = s
  end do
  if (any(y /= 2 * sum(a, 1))) error stop 'temporary'

  s = 0
  ! PLAN-DAG: loops.f90:[[#@LINE+1]]:{{.*}} The kernel does not fork: all threads
  !$omp target teams distribute private(scratch) reduction(+: s)
  do j = 1, rows
    !$omp parallel do
    do i = 1, columns
      scratch(i) = a(i, j)
    end do
    scratch(1) = scratch(columns)
    !$omp parallel do reduction(+: s) schedule(dynamic)
    do i = 1, columns
      s = s + scratch(columns + 1 - i)
    end do
  end do
  if (s /= sum(a(2:, :)) + sum(a(columns, :))) error stop 'scratch'
  print *, 'PASS'
end program
