! DECLARE REDUCTION, from a module file and from the program.

! RUN: %fortran -c %S/Inputs/reductions.f90 && mv %t %t.o
! RUN: %fortran %s %t.o -O0 && %run-fortran
! RUN: %fortran %s %t.o -O2 && %run-fortran
! CHECK: done

program main
  use reductions
  implicit none
  type :: interval
    real :: low = huge(0.), high = -huge(0.)
  end type
  !$omp declare reduction(.span.: interval: widen(omp_out, omp_in))
  !$omp declare reduction(cap: integer: omp_out = min(omp_out, omp_in)) &
  !$omp   initializer(omp_priv = omp_orig)
  type(place) :: best, each(0:2)
  type(vector) :: total
  type(vector), allocatable :: totals(:)
  type(interval) :: range
  integer :: i, plain, widest, capped, seen
  real(8) :: furthest
  complex :: z

  best = place(huge(0), 0)
  each = best
  total = vector(1)
  allocate (totals(2), source=total)
  plain = 0
  widest = 0
  furthest = 0
  z = 0
  capped = 7
  seen = 0
  !$omp target teams distribute parallel do num_teams(3) &
  !$omp   reduction(least: best, each) reduction(+: total, plain, totals) &
  !$omp   reduction(.span.: range) reduction(outermost: widest, furthest, z) &
  !$omp   reduction(cap: capped) reduction(max: seen)
  do i = 1, 100
    if (abs(i - 40) < best%value) best = place(abs(i - 40), i)
    if (i < each(mod(i, 3))%value) each(mod(i, 3)) = place(i, -i)
    total = total + vector([1, i, 0])
    totals(2)%x = totals(2)%x + 1
    plain = plain + 1
    call widen(range, interval(real(i), real(i)))
    if (abs(i - 70) > abs(widest)) widest = i - 70
    if (abs(i - 30d0) > abs(furthest)) furthest = i - 30d0
    if (i > abs(z)) z = cmplx(0, i)
    seen = max(seen, capped)
  end do
  call check(best%value == 0 .and. best%at == 40, 'a derived type')
  call check(all(each%at == [-3, -1, -2]), 'an array of them')
  call check(all(total%x == [101, 5051, 1]) .and. plain == 100, 'an operator')
  call check(all(totals(1)%x == 1 .and. totals(2)%x == 101), 'an allocatable')
  call check(range%low == 1 .and. range%high == 100, 'default values')
  call check(widest == -69 .and. furthest == 70 .and. z == (0, 100), &
             'a list of types')
  call check(capped == 7 .and. seen == 7, 'omp_orig')

  !$omp parallel do reduction(+: total, totals) num_threads(3)
  do i = 1, 10
    total = total + vector(1)
    totals(1) = totals(1) + vector(2)
  end do
  call check(total%x(3) == 11 .and. totals(1)%x(3) == 21, 'on the host')
  print '(a)', 'done'
contains
  subroutine widen(out, in)
    type(interval) :: out, in
    out%low = min(out%low, in%low)
    out%high = max(out%high, in%high)
  end subroutine

  ! This gives the internal procedures an argument for the host's variables.
  integer function from_host()
    from_host = plain
  end function
  include 'Inputs/check.inc'
end program
