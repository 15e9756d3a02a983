! A kernel prints as the host does, and its lines keep their place.

! REQUIRES: gpu
! RUN: %fortran %s -O2 && %run-fortran
! CHECK: before
! CHECK-NEXT: cell 3 T .5 (1.5,-2.)
! CHECK-NEXT: format 003 0.375 1.00E+10
! CHECK-NEXT: 1 2 3 4
! CHECK-NEXT: 39 40
! CHECK-NEXT: between
! CHECK-COUNT-64: {{^}}whole line 1 2{{$}}
! CHECK-NEXT: done

program main
  implicit none
  integer :: i, many(40)
  many = [(i, i=1, 40)]
  print '(a)', 'before'
  !$omp target teams distribute parallel do
  do i = 1, 100
    if (i /= 3) cycle
    print *, 'cell', i, i > 0, 0.5d0, (1.5, -2.0)
    write (*, '(a, i4.3, f8.3, es10.2)') 'format', i, i / 8.0, 1d10
    print *, many
  end do
  print '(a)', 'between'
  !$omp target parallel do
  do i = 1, 64
    print '(a, 2i3)', 'whole line', 1, 2
  end do
  print '(a)', 'done'
contains
  include 'Inputs/check.inc'
end program
