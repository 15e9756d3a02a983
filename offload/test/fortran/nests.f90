! COLLAPSE of nests of any shape, and the values that a loop leaves.

! RUN: %fortran %s -O0 && %run-fortran
! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

program main
  implicit none
  integer :: got(9, 9), want(9, 9), ends(9), i, j, k, n, s, last
  n = 9
  want = 0
  do j = 1, n
    do i = 2 * j - 1, 3, -2
      want(mod(i, 9) + 1, j) = want(mod(i, 9) + 1, j) + i
    end do
  end do
  got = 0
  !$omp target teams distribute parallel do collapse(2)
  do j = 1, n
    do i = 2 * j - 1, 3, -2
      got(mod(i, 9) + 1, j) = got(mod(i, 9) + 1, j) + i
    end do
  end do
  call check(all(got == want), 'a triangle with a step')

  s = 0
  !$omp target teams loop collapse(3) reduction(+: s)
  do k = 1, n
    do j = 1, k
      do i = j, k
        s = s + 1
      end do
    end do
  end do
  call check(s == 165, 'a tetrahedron')

  s = 0
  !$omp parallel do collapse(2) reduction(+: s) num_threads(3)
  do j = 1, n
    do i = j, n
      if (i == 5) cycle
      s = s + 1
    end do
  end do
  call check(s == 40, 'a triangle on the host')

  ends = [(mod(j, 4), j=1, 9)]
  s = 0
  !$omp target parallel do collapse(2) reduction(+: s)
  do j = 1, n
    do i = 1, ends(j)
      s = s + 1
    end do
  end do
  call check(s == sum(ends), 'bounds that are not linear')

  !$omp target teams distribute parallel do collapse(2)
  do j = 1, n
    ends(j) = j
    do i = 1, n
      got(i, j) = ends(j)
    end do
  end do
  call check(all(got == spread(ends, 1, 9)), 'statements between loops')

  !$omp target teams distribute collapse(2) lastprivate(last) num_teams(4)
  do j = 1, n
    do i = 1, n - j
      last = 10 * j + i
    end do
  end do
  call check(last == 81, 'LASTPRIVATE of a triangle')

  !$omp target teams distribute lastprivate(last) num_teams(4)
  do j = 1, n
    last = j
  end do
  call check(last == 9, 'LASTPRIVATE on DISTRIBUTE')

  !$omp target map(from: s, last)
  !$omp simd lastprivate(last)
  do j = 1, n
    last = -j
  end do
  !$omp loop
  do i = 1, n, 3
    ends(i) = 0
  end do
  s = 100 * j + i
  !$omp end target
  call check(last == -9 .and. s == 1010, 'the variables of SIMD and LOOP')
  print '(a)', 'done'
contains
  include 'Inputs/check.inc'
end program
