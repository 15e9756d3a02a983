! Reductions of whole arrays, by each strategy.

! RUN: %fortran %s -O0 && %run-fortran
! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

program main
  implicit none
  integer :: i, small(2, 3), medium(0:299), large(20000)
  real(8) :: tops(100), factors(600)
  integer, allocatable :: bins(:), one
  complex :: waves(3)

  small = 1
  waves = 0
  !$omp target teams distribute parallel do reduction(+: small, waves)
  do i = 1, 600
    small(mod(i, 2) + 1, mod(i, 3) + 1) = small(mod(i, 2) + 1, mod(i, 3) + 1) + 1
    waves = waves + (1, 2)
  end do
  call check(all(small == 101) .and. all(waves == (600, 1200)), 'registers')

  !$omp target teams distribute parallel do reduction(+: small) if(parallel: small(1, 1) > 0)
  do i = 1, 4
    small(2, 2) = small(2, 2) + i
  end do
  call check(small(2, 2) == 111, 'a region with a condition')
  small(2, 2) = 101

  medium = 5
  large = 0
  tops = -1000
  !$omp target teams distribute parallel do num_teams(3) &
  !$omp reduction(+: medium, large) reduction(max: tops)
  do i = 0, 899
    medium(mod(i, 300)) = medium(mod(i, 300)) - 1
    large(20 * i + 1) = i + large(20 * i + 1)
    tops(mod(i, 100) + 1) = max(tops(mod(i, 100) + 1), real(-i, 8))
  end do
  call check(all(medium == 2) .and. sum(large) == 404550, 'atomics')
  call check(all(tops == [(-i, i = 0, 99)]), 'atomic max')

  medium = 0
  factors = 1
  !$omp target teams distribute parallel do num_teams(2) thread_limit(5) &
  !$omp reduction(+: medium) reduction(*: factors)
  do i = 1, 20
    medium = medium + i
    factors(i::20) = factors(i::20) * 2
  end do
  call check(all(medium == 210) .and. all(factors == 2), 'stack and copies')

  allocate (bins(-2:7), one)
  bins = 1
  one = 1
  !$omp target teams distribute parallel do reduction(+: bins, one)
  do i = 0, 999
    bins(mod(i, 10) - 2) = bins(mod(i, 10) - 2) + 1
    one = one + 1
  end do
  call check(all(bins == 101) .and. one == 1001, 'allocatable')

  ! Too many for a copy in each thread.
  deallocate (bins)
  allocate (bins(2000000), source=0)
  !$omp target teams distribute parallel do reduction(max: bins)
  do i = 1, 300
    if (i > bins(i)) bins(i) = i
  end do
  call check(sum(bins) == 45150, 'max as a condition')
  bins = [(101, i = 1, 10)]

  call add_rows(small)
  call check(all(small == 101 + 55), 'assumed shape')
  call count_up(bins, 10)
  call check(all(bins == 101 + 8), 'explicit shape, in two levels')
  print '(a)', 'done'
contains
  subroutine add_rows(a)
    integer :: a(:, :), i
    !$omp target parallel do reduction(+: a)
    do i = 1, 10
      a(:, :) = a + i
    end do
  end subroutine

  subroutine count_up(a, n)
    integer :: n, a(n), i, j
    !$omp target teams distribute reduction(+: a) num_teams(2)
    do i = 1, 4
      !$omp parallel do reduction(+: a)
      do j = 0, 2 * n - 1
        a(j / 2 + 1) = a(j / 2 + 1) + 1
      end do
    end do
  end subroutine
  include 'Inputs/check.inc'
end program
