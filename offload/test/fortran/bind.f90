! LOOP with BIND, and SIMD inside other loops.

! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

program main
  implicit none
  integer :: a(40, 6), i, j
  a = 0
  !$omp target teams num_teams(3)
  !$omp loop bind(teams)
  do j = 1, 6
    !$omp loop bind(parallel)
    do i = 1, 40
      a(i, j) = a(i, j) + 1
    end do
  end do
  !$omp end target teams
  call check(all(a == 1), 'teams and threads')

  !$omp target parallel num_threads(4)
  !$omp loop bind(thread) collapse(2)
  do j = 1, 6
    do i = 1, 40
      !$omp atomic
      a(i, j) = a(i, j) + 1
    end do
  end do
  !$omp end target parallel
  call check(all(a == 5), 'each thread runs all of it')

  !$omp target parallel num_threads(4)
  call orphan(a(:, 1))
  !$omp end target parallel
  call check(all(a(:, 1) == 6), 'in a procedure')

  !$omp target
  !$omp teams distribute
  do j = 1, 6
    !$omp simd nontemporal(a)
    do i = 1, 40
      a(i, j) = j
    end do
  end do
  !$omp end target
  call check(sum(a) == 840, 'SIMD in TEAMS DISTRIBUTE')
  print '(a)', 'done'
contains
  subroutine orphan(x)
    integer :: x(40), i
    !$omp loop bind(parallel)
    do i = 1, 40
      x(i) = x(i) + 1
    end do
  end subroutine
  include 'Inputs/check.inc'
end program
