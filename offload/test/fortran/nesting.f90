! Constructs inside each other, and threads that wait for each other.

! RUN: %fortran %s -O0 && %run-fortran
! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

module work
contains
  subroutine row_sum(row, n, total)
    !$omp declare target
    integer :: n, row(n), total, j
    !$omp parallel do reduction(+: total)
    do j = 1, n
      total = total + row(j)
    end do
  end subroutine
end module

program main
  use omp_lib
  use work
  implicit none
  integer :: a(200, 6), sums(6), i, j, s, t, threads, parts(3), each(2)
  a = reshape([(i, i = 1, size(a))], shape(a))

  s = 0
  !$omp target teams distribute private(t) reduction(+: s) num_teams(4)
  do i = 1, 6
    t = 0
    !$omp parallel do reduction(+: t)
    do j = 1, 200
      t = t + a(j, i)
    end do
    sums(i) = t
    s = s + t
  end do
  call check(all(sums == sum(a, 1)) .and. s == sum(a), 'parallel in distribute')

  sums = 0
  !$omp target teams loop private(t) num_teams(2)
  do i = 1, 6
    t = 0
    call row_sum(a(:, i), 200, t)
    sums(i) = t
  end do
  call check(all(sums == sum(a, 1)), 'parallel in a procedure, nested')

  sums = 0
  !$omp target teams distribute private(t) num_teams(2)
  do i = 1, 6
    t = 0
    call row_sum(a(:, i), 200, t)
    sums(i) = t
  end do
  call check(all(sums == sum(a, 1)), 'parallel in a procedure')

  sums = 0
  !$omp target teams distribute parallel do num_teams(2)
  do i = 1, 6
    do j = 1, 200
      if (j > 100) exit
      sums(i) = sums(i) + a(j, i)
    end do
    if (i > 3) cycle
    sums(i) = -sums(i)
  end do
  call check(all(abs(sums) == sum(a(:100, :), 1)) .and. count(sums < 0) == 3, &
             'cycle')

  s = 0
  !$omp target teams distribute parallel do collapse(2) reduction(+: s)
  do i = 1, 6
    do j = 1, 200
      select case (j)
      case (1)
        s = s + i
      case (201)
        error stop
      end select
    end do
  end do
  call check(s == 21, 'branches in collapsed loops')

  ! The threads share t, and all see what one read before them.
  s = 0
  t = 1
  !$omp target parallel map(s, threads)
  !$omp single
  t = 3
  threads = omp_get_num_threads()
  !$omp end single
  !$omp atomic
  s = s + t
  !$omp end target parallel
  call check(s == 3 * threads, 'single')

  !$omp target
  t = a(2, 1)
  !$omp parallel do
  do j = 1, 200
    a(j, 1) = a(j, 1) * t
  end do
  !$omp end target
  call check(all(a(:, 1) == [(2 * j, j = 1, 200)]), 'a read before the loop')

  s = 0
  t = 0
  !$omp target teams distribute parallel do map(s, t) num_teams(2)
  do i = 1, 300
    !$omp critical
    s = s + i
    !$omp end critical
    !$omp critical
    t = t + 1
    !$omp end critical
  end do
  call check(s == 45150 .and. t == 300, 'critical')

  s = 1
  parts = 1
  !$omp target parallel map(s)
  !$omp sections reduction(+: s, parts)
  s = s + 10
  parts(1) = parts(1) + 1
  !$omp section
  s = s + 100
  parts(3) = parts(3) + 5
  !$omp end sections
  !$omp master
  !$omp task shared(s)
  s = -s
  !$omp end task
  !$omp end master
  !$omp end target parallel
  call check(s == -111 .and. all(parts == [2, 1, 6]), 'sections')

  !$omp parallel do private(s) num_threads(2)
  do j = 1, 2
    s = 0
    !$omp target teams distribute parallel do reduction(+: s)
    do i = 1, 100
      s = s + i * j
    end do
    each(j) = s
  end do
  call check(all(each == [5050, 10100]), 'target in parallel')
  print '(a)', 'done'
contains
  include 'Inputs/check.inc'
end program
