! The loops of solver.cpp, on arrays of assumed shape.

module loops
  implicit none
contains
  subroutine triad(a, b, c, k)
    real(8) :: a(:), b(:), c(:), k
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      a(i) = b(i) + k * c(i)
    end do
  end subroutine

  subroutine scale_simd(a, b)
    real :: a(:), b(:)
    integer :: i
    !$omp target teams distribute parallel do simd
    do i = 1, size(a)
      a(i) = 2 * b(i)
    end do
  end subroutine

  real(8) function plain_sum(x) result(s)
    real(8) :: x(:)
    integer :: i
    s = 0
    !$omp target teams distribute parallel do reduction(+: s)
    do i = 1, size(x)
      s = s + x(i)
    end do
  end function

  real(8) function scheduled_sum(x) result(s)
    real(8) :: x(:)
    integer :: i
    s = 0
    !$omp target teams distribute parallel do reduction(+: s) schedule(static, 1)
    do i = 1, size(x)
      s = s + x(i)
    end do
  end function

  real(8) function cg_update(x, r, p, w, alpha) result(norm)
    real(8) :: x(:), r(:), p(:), w(:), alpha
    integer :: i
    norm = 0
    !$omp target teams distribute parallel do reduction(+: norm)
    do i = 1, size(x)
      x(i) = x(i) + alpha * p(i)
      r(i) = r(i) - alpha * w(i)
      norm = norm + r(i) * r(i)
    end do
  end function

  real(8) function jacobi(new, old) result(change)
    real(8) :: new(:, :), old(:, :)
    integer :: i, j
    change = 0
    !$omp target teams distribute parallel do collapse(2) reduction(max: change)
    do j = 2, size(old, 2) - 1
      do i = 2, size(old, 1) - 1
        new(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)) / 4
        change = max(change, abs(new(i, j) - old(i, j)))
      end do
    end do
  end function

  real(8) function interior_sum(u) result(s)
    real(8) :: u(:, :, :)
    integer :: i, j, k
    s = 0
    !$omp target teams distribute parallel do collapse(3) reduction(+: s)
    do k = 2, size(u, 3) - 1
      do j = 2, size(u, 2) - 1
        do i = 2, size(u, 1) - 1
          s = s + u(i, j, k)
        end do
      end do
    end do
  end function

  subroutine row_sums(sums, a)
    real(8) :: sums(:), a(:, :), s
    integer :: i, j
    !$omp target teams distribute private(s)
    do j = 1, size(a, 2)
      s = 0
      !$omp parallel do reduction(+: s)
      do i = 1, size(a, 1)
        s = s + a(i, j)
      end do
      sums(j) = s
    end do
  end subroutine

  real(8) function two_level_sum(a) result(s)
    real(8) :: a(:, :)
    integer :: i, j
    s = 0
    !$omp target teams distribute reduction(+: s)
    do j = 1, size(a, 2)
      !$omp parallel do reduction(+: s)
      do i = 1, size(a, 1)
        s = s + a(i, j)
      end do
    end do
  end function
end module

program main
  use loops
  implicit none
  integer, parameter :: side = 512, edge = 64, n = side * side
  real(8), allocatable :: a(:), b(:), c(:), d(:), old(:, :), new(:, :), cube(:, :, :)
  real, allocatable :: e(:), f(:)
  real(8) :: total
  integer :: i

  b = [(real(mod(i, side), 8), i = 0, n - 1)]
  a = b
  c = b
  d = b
  f = real(b)
  e = f
  old = reshape(b, [side, side])
  new = 0 * old
  cube = reshape(b, [edge, edge, edge])
  total = sum(b)

  call triad(a, b, c, 3d0)
  if (any(a /= 4 * b)) error stop 'triad'
  call scale_simd(e, f)
  if (any(e /= 2 * f)) error stop 'scale_simd'
  if (plain_sum(b) /= total) error stop 'plain_sum'
  if (scheduled_sum(b) /= total) error stop 'scheduled_sum'
  if (cg_update(a, d, b, c, 2d0) /= sum(b * b)) error stop 'cg_update'
  if (any(a /= 6 * b)) error stop 'cg_update'
  if (jacobi(new, old) /= 0) error stop 'jacobi'
  if (any(new(2:side - 1, 2:side - 1) /= old(2:side - 1, 2:side - 1))) error stop 'jacobi'
  if (interior_sum(cube) /= sum(cube(2:edge - 1, 2:edge - 1, 2:edge - 1))) error stop 'interior_sum'
  call row_sums(a(:side), old)
  if (any(a(:side) /= sum(old, 1))) error stop 'row_sums'
  if (two_level_sum(old) /= total) error stop 'two_level_sum'
end program
