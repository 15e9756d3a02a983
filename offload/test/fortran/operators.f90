! Every operator on every kind that a GPU has.

! RUN: %fortran %s -O0 && %run-fortran
! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

program main
  implicit none
  block
    integer, parameter :: k = 1
    include 'Inputs/integers.inc'
  end block
  block
    integer, parameter :: k = 2
    include 'Inputs/integers.inc'
  end block
  block
    integer, parameter :: k = 4
    include 'Inputs/integers.inc'
  end block
  block
    integer, parameter :: k = 8
    include 'Inputs/integers.inc'
  end block
  block
    integer, parameter :: k = 16
    include 'Inputs/integers.inc'
  end block
  block
    integer, parameter :: k = 4
    include 'Inputs/reals.inc'
  end block
  block
    integer, parameter :: k = 8
    include 'Inputs/reals.inc'
  end block
  block
    integer, parameter :: k = 1
    include 'Inputs/logicals.inc'
  end block
  block
    integer, parameter :: k = 2
    include 'Inputs/logicals.inc'
  end block
  block
    integer, parameter :: k = 4
    include 'Inputs/logicals.inc'
  end block
  block
    integer, parameter :: k = 8
    include 'Inputs/logicals.inc'
  end block
  print '(a)', 'done'
contains
  include 'Inputs/check.inc'
end program
