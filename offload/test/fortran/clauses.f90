! The clauses of target, teams and loop constructs.

! RUN: %fortran %s -O0 -fopenmp-version=52 && %run-fortran
! RUN: %fortran %s -O2 -fopenmp-version=52 && %run-fortran
! CHECK: done

program main
  use omp_lib
  implicit none
  integer :: i, j, k, s, step, teams, threads, last, calls, owner(64), table(3)
  integer :: scratch(4), device, grid(6)
  integer(8) :: big, total
  complex(8) :: z
  logical :: on_host

  do step = -7, 7, 7
    s = 0
    !$omp target teams distribute parallel do collapse(3) reduction(+: s)
    do i = 10, 1, -3
      do j = -step, 4 * step, step + 1
        do k = 2, 6, 2
          s = s + 100 * i + 10 * j + k
        end do
      end do
    end do
    s = s - sum([(((100 * i + 10 * j + k, k = 2, 6, 2), &
                   j = -step, 4 * step, step + 1), i = 10, 1, -3)])
    call check(s == 0, 'collapse')
  end do

  total = 0
  !$omp target teams distribute parallel do reduction(+: total)
  do i = -huge(i), huge(i), 2**30
    total = total + 1
  end do
  !$omp target teams distribute parallel do reduction(+: total)
  do big = 2_8**40, 2_8**40 + 9
    total = total + big
  end do
  !$omp target teams distribute parallel do reduction(+: total)
  do i = step, 1
    total = -1
  end do
  call check(total == 4 + 10 * 2_8**40 + 45, 'wide and empty ranges')

  calls = 0
  k = 2
  !$omp target teams distribute parallel do map(teams, threads) &
  !$omp num_teams(counted(calls, k)) thread_limit(k - 1)
  do i = 1, 1
    teams = omp_get_num_teams()
    threads = omp_get_num_threads()
  end do
  call check(teams == 2 .and. threads == 1 .and. calls == 1, 'num_teams')

  ! The device has other values, and the host has a section with gaps.
  grid = 1
  !$omp target data map(to: grid)
  grid = [1, 9, 2, 9, 1, 9]
  call launch_from(grid(::2))
  !$omp end target data

  !$omp target teams num_teams(2) if(teams: counted(calls, k) < 0) map(teams)
  teams = omp_get_num_teams()
  !$omp end target teams
  call check(teams == 1 .and. calls == 2, 'if(teams)')

  !$omp target map(threads)
  k = 1
  !$omp parallel num_threads(k)
  threads = omp_get_num_threads()
  !$omp end parallel
  !$omp end target
  call check(threads == 1, 'num_threads that the region computes')

  !$omp target parallel num_threads(maxval(grid(::2))) map(threads)
  if (omp_get_thread_num() == 0) threads = omp_get_num_threads()
  !$omp end target parallel
  call check(threads == 2, 'num_threads')

  !$omp target teams distribute parallel do num_teams(2) dist_schedule(static, 5)
  do i = 1, 64
    owner(i) = omp_get_team_num()
  end do
  call check(all(owner == [(mod(i / 5, 2), i = 0, 63)]), 'dist_schedule')

  !$omp target parallel do num_threads(2) schedule(static, 3)
  do i = 1, 64
    owner(i) = omp_get_thread_num()
  end do
  call check(all(owner == [(mod(i / 3, 2), i = 0, 63)]), 'schedule')

  s = 0
  !$omp target parallel do schedule(runtime) reduction(+: s)
  do i = 1, 64
    s = s + i
  end do
  call check(s == 2080, 'schedule(runtime)')

  s = 0
  !$omp target teams distribute parallel do if(parallel: k < 0) reduction(+: s)
  do i = 1, 64
    s = s + i
  end do
  call check(s == 2080, 'if(parallel)')

  table = [1, 2, 3]
  scratch = -1
  z = (1, 2)
  s = 0
  !$omp target teams distribute parallel do num_teams(2) reduction(+: s) &
  !$omp private(scratch) firstprivate(table, z) lastprivate(last)
  do i = 1, 500
    scratch = i
    table(1) = i
    last = 2 * i
    s = s + scratch(4) + table(1) + table(3) + nint(aimag(z))
  end do
  call check(s == 250500 + 2500 .and. last == 1000, 'firstprivate')
  call check(table(1) == 1 .and. all(scratch == -1), 'private')

  ! The host's value, though the device has another.
  !$omp target data map(to: table)
  table(2) = 20
  !$omp target firstprivate(table) private(k) map(from: s)
  k = 5
  s = table(2) + k
  table = 0
  !$omp end target
  !$omp end target data
  call check(s == 25 .and. k == 2 .and. table(3) == 3, 'target firstprivate')

  !$omp target defaultmap(tofrom: scalar)
  k = 9
  !$omp end target
  !$omp target if(k < 0) map(on_host)
  on_host = omp_is_initial_device()
  k = 0
  !$omp end target
  call check(on_host .and. k == 9, 'if and defaultmap')

  device = omp_get_num_devices() - 1
  s = 1
  !$omp target enter data map(to: s) device(device) nowait depend(out: s)
  !$omp target map(s) device(device) nowait depend(inout: s)
  s = s + 1
  !$omp end target
  call check(s == 1, 'enter data on a device')
  !$omp target exit data map(from: s) device(device) depend(in: s)
  call check(s == 2, 'device, nowait and depend')
  print '(a)', 'done'
contains
  subroutine launch_from(sizes)
    integer :: sizes(:), teams, threads
    !$omp target map(from: teams, threads)
    !$omp teams num_teams(maxval(sizes)) thread_limit(minval(sizes))
    !$omp parallel
    if (omp_get_team_num() == 0) then
      teams = omp_get_num_teams()
      threads = omp_get_num_threads()
    end if
    !$omp end parallel
    !$omp end teams
    !$omp end target
    call check(teams == 2 .and. threads == 1, 'a grid from intrinsics')
  end subroutine

  integer function counted(calls, n)
    integer :: calls, n
    calls = calls + 1
    counted = n
  end function
  include 'Inputs/check.inc'
end program
