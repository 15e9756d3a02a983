! TASKLOOP, task reductions and the clauses of tasks.

! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

program main
  implicit none
  integer :: a(50), i, s, c
  a = 0
  !$omp target parallel num_threads(4) map(a)
  !$omp master taskloop grainsize(7)
  do i = 1, 50
    a(i) = a(i) + i
  end do
  !$omp end target parallel
  s = 0
  !$omp target map(s)
  !$omp parallel master taskloop simd num_threads(4) reduction(+: s)
  do i = 1, 50
    s = s + a(i)
  end do
  !$omp end target
  call check(s == 1275, 'MASTER TASKLOOP')

  s = 0
  !$omp target parallel reduction(task, +: s) num_threads(4)
  !$omp single
  !$omp taskloop in_reduction(+: s)
  do i = 1, 50
    s = s + 1
  end do
  !$omp end single
  !$omp end target parallel
  call check(s == 50, 'the TASK modifier')

  !$omp target parallel num_threads(2) map(from: c)
  !$omp single
  !$omp task depend(out: c)
  c = 1
  !$omp end task
  !$omp task depend(inoutset: c)
  c = 2 * c
  !$omp end task
  !$omp end single
  !$omp end target parallel
  call check(c == 2, 'DEPEND in a target region')

  c = 0
  !$omp parallel master num_threads(2)
  !$omp taskgroup task_reduction(max: s)
  !$omp target in_reduction(max: s) nowait
  s = max(s, 60)
  !$omp end target
  !$omp task in_reduction(max: s) affinity(a)
  s = max(s, 55)
  !$omp end task
  !$omp end taskgroup
  do i = 1, 5
    !$omp task depend(mutexinoutset: c)
    c = c + 1
    !$omp end task
  end do
  !$omp taskwait depend(in: c)
  a(1) = c
  !$omp end parallel master
  call check(s == 60, 'IN_REDUCTION')
  call check(a(1) == 5, 'TASKWAIT with DEPEND')
  print '(a)', 'done'
contains
  include 'Inputs/check.inc'
end program
