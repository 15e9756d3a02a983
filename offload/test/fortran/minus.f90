! The partial results of a `-` reduction are added.

! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

program main
  implicit none
  integer :: i, s
  real(8) :: a(2)
  s = 50
  a = 1
  !$omp target teams distribute parallel do reduction(-: s, a) num_teams(3)
  do i = 1, 100
    s = s - i
    a(2) = a(2) - 1
  end do
  call check(s == -5000 .and. all(a == [1, -99]), 'minus')
  print '(a)', 'done'
contains
  include 'Inputs/check.inc'
end program
