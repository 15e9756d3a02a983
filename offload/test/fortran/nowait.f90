! Constructs with `nowait` are deferred, and keep the values of their time.

! RUN: %fortran %s -O1 && %run-fortran
! CHECK: done

program main
  use omp_lib
  implicit none
  integer, allocatable :: a(:, :)
  integer :: column, is_released, seen
  allocate (a(4, 6), source=1)
  is_released = 0

  ! The first region runs on the host, and waits for the end of the loop. That
  ! would never come if any of these constructs waited for it.
  !$omp target nowait depend(out: a(:, 1)) if(.false.) map(is_released) private(seen)
  do
    !$omp atomic read
    seen = is_released
    if (seen /= 0) exit
  end do
  !$omp end target
  do column = 2, 6
    !$omp target enter data map(to: a(:, column)) nowait &
    !$omp depend(in: a(:, 1)) depend(out: a(:, column))
    call add(a(:, column), column)
    !$omp target exit data map(from: a(:, column)) nowait depend(inout: a(:, column))
  end do
  call check(all(a == 1), 'nothing runs early')
  !$omp atomic write
  is_released = 1
  !$omp taskwait
  call check(all(a(4, :) == [1, 3, 4, 5, 6, 7]), 'deferred constructs')
  print '(a)', 'done'
contains
  subroutine add(x, term)
    integer :: x(:), term, i
    !$omp target teams distribute parallel do depend(inout: x)
    do i = 1, size(x)
      x(i) = x(i) + term
    end do
    !$omp end target teams distribute parallel do nowait
  end subroutine
  include 'Inputs/check.inc'
end program
