! Intrinsic functions give on the device what they give on the host.

! RUN: %fortran %s -O0 && %run-fortran
! RUN: %fortran %s -O2 && %run-fortran
! Without CUDA there is no libdevice.
! RUN: %if vgpu %{ %fortran %s --cuda-path=%S -w && %run-fortran %}
! CHECK: done

program main
  implicit none
  real(8) :: got(40), want(40)
  !$omp target map(from: got)
  call evaluate(0.625d0, 0.625, 3, got)
  !$omp end target
  call evaluate(0.625d0, 0.625, 3, want)
  call check(all(abs(got(:26) - want(:26)) < 1d-13), 'double precision')
  call check(all(abs(got - want) < 1d-5), 'single precision')
  print '(a)', 'done'
contains
  subroutine evaluate(x, f, n, r)
    !$omp declare target
    real(8) :: x, r(40)
    real :: f
    integer :: n
    complex(8) :: z
    complex :: c
    z = cmplx(x, 2, 8)
    c = cmplx(f, -1)
    r(1:8) = [sin(x), cos(x), tan(x), exp(x), log(x), log10(x), sqrt(x), x**x]
    r(9:16) = [asin(x), acos(x), atan2(x, 2d0), tanh(x), erf(x), gamma(x), &
               hypot(x, 2d0), x**n]
    r(17:21) = [mod(-7 * x, 2d0), modulo(-7 * x, 2d0), dble(nint(4 * x)), &
                dble(n**n), dot_product(r(1:2), r(3:4))]
    r(22:26) = [abs(z), aimag(z / conjg(z)), real(exp(z)), aimag(sqrt(z)), &
                aimag(turned(z))]
    r(27:34) = [sin(f), exp(f), log(f), f**f, f**n, cosh(f), erf(f), atan(f)]
    r(35:40) = [modulo(f, -0.25), abs(c), aimag(c / (c + 1)), real(c**2), &
                real(ceiling(f)), real(maxval(r(1:8)))]
  end subroutine

  complex(8) function turned(z)
    !$omp declare target
    complex(8), value :: z
    turned = z * (0, 1)
  end function
  include 'Inputs/check.inc'
end program
