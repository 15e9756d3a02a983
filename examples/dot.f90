! The dot product of two vectors, as an ordinary OpenMP reduction on a GPU.
!
!   ./fork run examples/dot.f90

program main
  implicit none
  integer, parameter :: n = 2**22
  real(8), allocatable :: x(:), y(:)
  real(8) :: total, expected
  integer :: i

  ! Small whole numbers, so that every order of summation is exact.
  allocate (x(n), y(n))
  do i = 1, n
    x(i) = mod(i, 1000)
    y(i) = mod(i, 7) - 2
  end do
  expected = dot_product(x, y)

  total = 0
  !$omp target teams distribute parallel do reduction(+: total) map(to: x, y)
  do i = 1, n
    total = total + x(i) * y(i)
  end do

  print '(a, i0, a, i0, a, i0)', 'dot product of ', n, ' elements: ', &
    nint(total, 8), ', expected ', nint(expected, 8)
  if (total /= expected) error stop 'FAIL'
  print '(a)', 'PASS'
end program
