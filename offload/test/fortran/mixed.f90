! Device code in C and in Fortran calls the other.

! RUN: %clang-generic -O2 -c %S/Inputs/mixed.c -o %t.o \
! RUN:   %if gpu %{ -foffload-lto %}
! RUN: %fortran %s %t.o -O2 && %run-fortran
! CHECK: done

integer(c_int) function square(x) bind(c, name='fortranSquare')
  use iso_c_binding
  !$omp declare target
  integer(c_int), value :: x
  square = x * x
end function

program main
  use iso_c_binding
  implicit none
  interface
    complex(c_float_complex) function turn(z) bind(c, name='cTurn')
      import
      !$omp declare target
      complex(c_float_complex), value :: z
    end function
    integer(c_int) function sum_of_squares(n) bind(c, name='cSumOfSquares')
      import
      integer(c_int), value :: n
    end function
  end interface
  complex :: s
  integer :: i

  s = 0
  !$omp target teams distribute parallel do reduction(+: s)
  do i = 1, 100
    s = s + turn(cmplx(i, 1))
  end do
  call check(s == (-100, 5050), 'Fortran calls C')
  call check(sum_of_squares(10) == 385, 'C calls Fortran')
  print '(a)', 'done'
contains
  include 'Inputs/check.inc'
end program
