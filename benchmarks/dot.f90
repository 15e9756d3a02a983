! The dot product of openmp.cpp, which calls this one if built with -DFORTRAN.

real(c_double) function dot(x, y, n) bind(c, name='fortranDot')
  use iso_c_binding
  implicit none
  integer(c_long), value :: n
  real(c_double), intent(in) :: x(n), y(n)
  real(c_double) :: s
  integer(c_long) :: i

  s = 0
  !$omp target teams distribute parallel do reduction(+: s)
  do i = 1, n
    s = s + x(i) * y(i)
  end do
  dot = s
end function
