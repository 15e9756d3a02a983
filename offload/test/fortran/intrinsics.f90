! Array intrinsics give on the device what they give on the host.

! RUN: %fortran %s -O0 && %run-fortran
! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

program main
  use, intrinsic :: ieee_arithmetic
  implicit none
  real(8) :: a(3, 4), got(90), want(90)
  integer :: i
  a = reshape([(dble(mod(7 * i, 11) - 4), i=1, 12)], shape(a))
  got = 0
  want = 0
  !$omp target
  call evaluate(a, a(:, 2), 2, got)
  !$omp end target
  call evaluate(a, a(:, 2), 2, want)
  do i = 1, size(got)
    if (.not. abs(got(i) - want(i)) < 1d-12) print *, 'FAILED', i, got(i), want(i)
  end do
  call corners(ieee_value(1d0, ieee_quiet_nan))
  print '(a)', 'done'
contains
  subroutine evaluate(a, v, n, r, absent)
    !$omp declare target
    real(8) :: a(:, :), v(0:2), r(90)
    integer :: n
    logical, optional :: absent(:, :)
    real(8) :: m(3, 3), automatic(n + 1)
    complex(8) :: z(3)
    type :: inner
      integer :: k = 3
    end type
    type :: outer
      type(inner) :: parts(2)
      real, pointer :: p(:) => null()
    end type
    type(outer) :: defaults(2)
    r(1:6) = [sum(a), product(v), minval(a), maxval(a), norm2(a), norm2(v - 1)]
    r(7:13) = [sum(a, 1), product(a, dim=2, mask=a /= 0)]
    r(14:20) = [minval(a, 1, a > 0), maxval(a, 2)]
    r(21:26) = [minloc(a), maxloc(a, a < 5), minloc(v, 1), maxloc(v, 1)]
    r(27:33) = [maxloc(abs(a), 1, back=.true.), minloc(a, 2, a > 4)]
    r(34:38) = [count(a > 0), count(a > 0, 1)]
    r(39:45) = merge(1, 0, [any(a > 5), all(a > -5), any(a > 5, 2), &
                            all(v > 0), dot_product(v > 0, v < 0)])
    m = matmul(a, transpose(a))
    r(46:48) = matmul(m, v)
    r(49:52) = matmul(v, a)
    m = matmul(m, matmul(m, transpose(m))) / 1024
    r(53:55) = m(2, :)
    z = cmplx(v, 1, 8)
    r(56:59) = [real(dot_product(z, z + 1)), aimag(dot_product(z, v)), &
                aimag(product(z)), dot_product([1, 2, 3], v)]
    automatic = v * 2
    r(60:63) = [sum(automatic), sum(a, mask=absent), sum(a, mask=n > 5), &
                dble(maxval(int(a(:, 1:0)))) / huge(0)]
    ! The runtime library does the rest.
    r(64:66) = sum(a, n)
    r(67:69) = cshift(v, 1)
    r(70:72) = eoshift(v, -1)
    r(73:78) = reshape(spread(v, 1, 2), [6])
    r(79:80) = pack(v, [.true., .false., .true.])
    r(81:83) = norm2(a, 2)
    r(84:87) = [fraction(v(1)), dble(exponent(v(1))), scale(v(1), n), &
                (nearest(v(1), 1d0) - v(1)) / spacing(v(1))]
    r(88:89) = [index(repeat('ab', n) // 'c', 'bc'), len(trim(repeat('a ', n)))]
    r(90) = merge(0, defaults(n)%parts(n)%k, associated(defaults(n)%p))
  end subroutine

  subroutine corners(nan)
    real(8) :: nan, x(3), r(5)
    integer :: at(3)
    logical :: is(6)
    x = [nan, 2d0, 1d0]
    !$omp target map(from: r, at, is)
    r(1:3) = [minval(x), norm2(x(2:) * 1d300) / 1d300, norm2(0 * x(2:))]
    r(4:5) = [ieee_copy_sign(x(2), -1d0), ieee_value(1d0, ieee_positive_inf)]
    at = [maxloc(x, 1), maxloc(x(1:1), 1), maxloc(x, 1, x > 5)]
    is = [ieee_is_nan(x(1)), ieee_is_finite(x(2)), ieee_is_normal(x(2)), &
          ieee_is_negative(-x(2)), ieee_unordered(x(1), x(2)), &
          ieee_class(x(1)) == ieee_quiet_nan .and. ieee_support_nan(x(1))]
    !$omp end target
    call check(all(abs(r(:4) - [1d0, sqrt(5d0), 0d0, -2d0]) < 1d-14), 'values')
    call check(r(5) > huge(r), 'infinity')
    call check(all(at == [2, 1, 0]), 'places')
    call check(all(is), 'IEEE inquiries')
  end subroutine
  include 'Inputs/check.inc'
end program
