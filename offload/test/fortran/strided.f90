! Mapping an array that is not contiguous ends the program, with the reason.

! RUN: %fortran %s
! RUN: %not --crash %t 2>&1 | %fcheck-generic
! CHECK: strided.f90:[[#@LINE+13]]): cannot map 'x' to a device: it is not contiguous

program main
  implicit none
  integer :: a(10)
  a = 1
  call clear(a)
  if (any(a /= 0)) stop
  call clear(a(::2))
contains
  subroutine clear(x)
    integer :: x(:)

    !$omp target
    x = 0
    !$omp end target
  end subroutine
end program
