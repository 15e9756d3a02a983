! Each loop construct, alone and combined, runs each iteration once.

! RUN: %fortran %s -O0 && %run-fortran
! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

program main
  implicit none
  integer, parameter :: n = 300
  integer :: i, s, v(n)
  s = 7
  v = 0

  !$omp target parallel do reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  call verify(s, v, 'target parallel do')

  !$omp target parallel do simd reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  call verify(s, v, 'target parallel do simd')

  !$omp target parallel loop reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  call verify(s, v, 'target parallel loop')

  !$omp target simd reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  call verify(s, v, 'target simd')

  !$omp target teams distribute reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  call verify(s, v, 'target teams distribute')

  !$omp target teams distribute simd reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  call verify(s, v, 'target teams distribute simd')

  !$omp target teams distribute parallel do reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  call verify(s, v, 'target teams distribute parallel do')

  !$omp target teams distribute parallel do simd reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  call verify(s, v, 'target teams distribute parallel do simd')

  !$omp target teams loop reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  call verify(s, v, 'target teams loop')

  !$omp target map(s)
  !$omp teams distribute parallel do reduction(+: s) num_teams(3)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  !$omp end target
  call verify(s, v, 'target teams distribute parallel do')

  !$omp target map(s)
  !$omp teams loop reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  !$omp end target
  call verify(s, v, 'target teams loop')

  !$omp target map(s)
  !$omp parallel loop reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  !$omp end target
  call verify(s, v, 'target parallel loop')

  !$omp target map(s)
  !$omp loop reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  !$omp end target
  call verify(s, v, 'target loop')

  !$omp target teams reduction(+: s) num_teams(3)
  !$omp distribute
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  !$omp end target teams
  call verify(s, v, 'target teams distribute')

  !$omp target teams reduction(+: s) num_teams(3)
  !$omp distribute parallel do reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  !$omp end target teams
  call verify(s, v, 'target teams distribute parallel do')

  !$omp target teams reduction(+: s) num_teams(3)
  !$omp loop reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  !$omp end target teams
  call verify(s, v, 'target teams loop')

  !$omp target parallel reduction(+: s)
  !$omp do
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  !$omp end target parallel
  call verify(s, v, 'target parallel do')

  !$omp target parallel map(s)
  !$omp do reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  !$omp end target parallel
  call verify(s, v, 'target parallel do')

  !$omp target parallel map(s)
  !$omp loop reduction(+: s)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  !$omp end target parallel
  call verify(s, v, 'target parallel loop')

  !$omp teams distribute parallel do reduction(+: s) num_teams(3)
  do i = 1, n
    s = s + i
    v(i) = v(i) + 1
  end do
  call verify(s, v, 'teams distribute parallel do')
  print '(a)', 'done'
contains
  subroutine verify(s, v, what)
    integer :: s, v(:)
    character(*) :: what
    call check(s == 7 + 45150 .and. all(v == 1), what)
    s = 7
    v = 0
  end subroutine
  include 'Inputs/check.inc'
end program
