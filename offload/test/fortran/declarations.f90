! Directives in the places where programs put them.

! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

module early
  !$omp declare target(table)
  integer :: table(2) = [1, 2]
contains
  subroutine launch
    !$omp target
    table(1) = 0
    !$omp end target
  end subroutine
end module

program main
  use early
  implicit none
  !$omp requires unified_address
  integer :: n, r, v(2)
  n = 3
  !$omp target update to(table)
  !$omp target map(from: r)
  block
    integer :: n
    n = 10
    r = twice(n) + table(2)
  end block
  call check(r == 22 .and. from_host() == 3, 'a BLOCK as the region')

  v = 1
  !$omp target enter data map(v)
  !$omp parallel private(n) num_threads(1)
  n = 2
  !$omp target map(to: n)
  v = v + n
  !$omp end target
  !$omp end parallel
  !$omp target exit data map(v)
  call check(all(v == 3), 'the default map types')
  print '(a)', 'done'
contains
  integer function twice(x)
    !$omp declare target(twice)
    integer :: x
    twice = 2 * x
  end function

  integer function from_host()
    from_host = n
  end function
  include 'Inputs/check.inc'
end program
