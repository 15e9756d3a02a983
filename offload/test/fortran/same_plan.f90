! The same loop gets the same plan in C and in Fortran. Each of these has a twin
! in Inputs/same_plan.c.

! DEFINE: %{remarks} = -O2 -c -o %t.o -Rpass=openmp-opt -Rpass-missed=openmp-opt 2>&1 \
! DEFINE:   | sed -nE 's/.*remark: ((Reduction|The|Teams) .*[.]).*/\1/p' \
! DEFINE:   | sed -E 's/line [0-9]+/a line/' | sort
! RUN: %clang-generic %S/Inputs/same_plan.c %{remarks} > %t.c
! RUN: %fortran %s %{remarks} > %t.fortran
! RUN: diff %t.c %t.fortran
! RUN: %fcheck-generic --input-file=%t.fortran
! REQUIRES: gpu

! CHECK-DAG: The kernel does not fork.
! CHECK-DAG: The warps of {{32|64}} lanes of all teams take tiles in turn.
! CHECK-DAG: Reduction of 'total' uses registers.
subroutine plain(x, n, total)
  integer :: n, i
  real(8) :: x(n), total
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 1, n
    total = total + x(i)
  end do
end subroutine

! CHECK-DAG: Teams take the clause's chunks in turn, and their threads take one part each, 4 iterations at once.
! CHECK-DAG: Reduction of 'largest' uses registers.
subroutine scheduled(x, n, largest)
  integer :: n, i, x(n), largest
  !$omp target teams distribute parallel do reduction(max: largest) &
  !$omp   dist_schedule(static, 1000) schedule(static)
  do i = 1, n
    largest = max(largest, x(i))
  end do
end subroutine

! CHECK-DAG: Reduction of 'counts' uses atomics in shared memory.
! CHECK-DAG: Reduction of 'peaks' uses atomics on the original.
! CHECK-DAG: Reduction of 'seen' uses atomics in shared memory.
subroutine bins(x, n, counts, peaks, seen)
  integer :: n, i, x(n), counts(500), peaks(2000000)
  logical(1) :: seen(500)
  !$omp target teams loop reduction(+: counts) reduction(max: peaks) reduction(.or.: seen)
  do i = 1, n
    call count_one(counts, x(i))
    if (i > peaks(x(i))) peaks(x(i)) = i
    seen(x(i)) = seen(x(i)) .or. i > 5
  end do
contains
  subroutine count_one(h, k)
    !$omp declare target
    integer :: h(*)
    integer, value :: k
    h(k) = h(k) + 1
  end subroutine
end subroutine

! CHECK-DAG: Reduction of 'products' uses a copy on each thread's stack, which is slow: its operator
! CHECK-DAG: Reduction of 'read' uses a copy for each thread in global memory, which is slow: a line does more
subroutine copies(x, n, products, read)
  integer :: n, i, x(n), products(500), read(5000)
  !$omp target teams distribute parallel do reduction(*: products) reduction(+: read)
  do i = 1, n
    products(x(i)) = products(x(i)) * 2
    x(i) = read(x(i))
  end do
end subroutine

! CHECK-DAG: The threads of all teams take tiles in turn.
subroutine stores(x, n)
  integer :: n, i, x(n)
  !$omp target teams distribute parallel do schedule(static)
  do i = 1, n
    x(i) = i
  end do
end subroutine
