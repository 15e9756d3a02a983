! DO CONCURRENT runs on the device.

! REQUIRES: gpu
! RUN: %fortran %s -O0 -w -mllvm -openmp-offload-do-concurrent && %run-fortran
! RUN: %fortran %s -O2 -mllvm -openmp-offload-do-concurrent 2> %t.err
! RUN: %fcheck-generic --check-prefix=WARNING < %t.err && %run-fortran
! CHECK: done

program main
  implicit none
  interface
    pure integer function on_host() bind(c, name='omp_is_initial_device')
    end function
  end interface
  real(8) :: a(30, 20), work(3), s, t, u, top
  integer :: i, j, k, host, found, kept, ends(2)
  logical :: all_even

  i = -1
  host = 0
  do concurrent(i=1:size(a, 1), j=1:20) reduce(+:host)
    t = i + j
    a(i, j) = t
    host = host + on_host()
  end do
  call check(sum(a) == 15600 .and. host == 0 .and. i == -1, 'a temporary')

  s = 1
  top = 0
  u = 2
  all_even = .true.
  rows: do concurrent(integer(8) :: i=30:1:-2, a(i, 1) > 10) local(t) &
      local_init(u) shared(a) reduce(+:s) reduce(max:top) &
      reduce(.and.:all_even) default(none)
    if (i == 30) cycle rows
    t = u * a(i, 1)
    u = 0
    s = s + t
    top = max(top, t)
    all_even = all_even .and. mod(i, 2_8) == 0
  end do rows
  call check(s == 401 .and. top == 58 .and. all_even .and. u == 2, 'locality')

  ends = [1, 20]
  found = 0
  do concurrent(j=ends(1):ends(2))
    do k = 1, 3
      work(k) = k * j
    end do
    a(1, j) = sum(work) + on_host()
    if (j == 7) found = j
    if (j == 1) ends(2) = 0
  end do
  call check(sum(a(1, :)) == 1260, 'an array as a temporary')
  call check(found == 7, 'the result of one iteration')

  do concurrent(j=1:20)
    if (j == 5) then
      ! WARNING: concurrent.f90:[[@LINE+1]]:7: warning: DO CONCURRENT runs on the host, since its iterations may share 'kept'
      kept = j
      a(kept, 1) = on_host()
    end if
  end do
  call check(kept == 5 .and. a(5, 1) == 1, 'a variable that could be either')

  do 10 concurrent(i=1:30)
    a(i, 3) = on_host()
10 continue
  call check(all(a(:, 3) == 0), 'a loop with a label')

  !$omp target
  call fill(a(:, 2))
  !$omp end target
  call check(all(a(:, 2) == 4), 'inside a target region')
  print '(a)', 'done'
contains
  subroutine fill(x)
    real(8) :: x(30)
    integer :: i
    do concurrent(i=1:30)
      x(i) = 4
    end do
  end subroutine
  include 'Inputs/check.inc'
end program
