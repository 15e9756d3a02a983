! Reductions of sections and elements touch nothing else.

! RUN: %fortran %s -O0 && %run-fortran
! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

program main
  implicit none
  integer :: h(-1:6), m(3, 4), i, j, first
  real(8), allocatable :: a(:)
  logical :: parallel
  h = 1
  m = 0
  allocate (a(2:9), source=1d0)
  first = 4
  !$omp target teams distribute parallel do num_teams(3) &
  !$omp   reduction(+: h(2:3), a(first:)) reduction(max: m(:, 2))
  do i = 1, 100
    h(2 + mod(i, 2)) = h(2 + mod(i, 2)) + 1
    a(4 + mod(i, 5)) = a(4 + mod(i, 5)) + 1
    m(1 + mod(i, 3), 2) = max(m(1 + mod(i, 3), 2), i)
  end do
  call check(all(h == [1, 1, 1, 51, 51, 1, 1, 1]), 'constant bounds')
  call check(all(a == [1, 1, 21, 21, 21, 21, 21, 1]), 'an allocatable')
  call check(all(m(:, 2) == [99, 100, 98]) .and. sum(m) == 297, 'a column')

  h = 0
  !$omp target teams distribute reduction(+: h(0:1)) num_teams(2)
  do j = 1, 4
    !$omp parallel do reduction(+: h(1))
    do i = 1, 10
      h(1) = h(1) + 1
    end do
    h(0) = h(0) + 1
  end do
  call check(all(h == [0, 4, 40, 0, 0, 0, 0, 0]), 'an element of a section')

  do j = 0, 1
    parallel = j == 1
    h = 0
    !$omp target teams distribute parallel do reduction(+: h) if(parallel)
    do i = 1, 80
      h(mod(i, 8) - 1) = h(mod(i, 8) - 1) + 1
    end do
    call check(all(h == 10), 'an array, with IF')
  end do
  call assumed_size(h)
  call check(all(h == [10, 20, 20, 10, 10, 10, 10, 10]), 'an assumed size')
  print '(a)', 'done'
contains
  subroutine assumed_size(x)
    integer :: x(*), i
    !$omp target parallel do reduction(+: x(2:3))
    do i = 1, 10
      x(2:3) = x(2:3) + 1
    end do
  end subroutine
  include 'Inputs/check.inc'
end program
