! Reproducible sums, on the device and on the host. The terms are small integers
! among large ones that cancel, which a plain sum would lose.

! DEFINE: %{flags} = -fopenmp-version=52 -mllvm -openmp-reproducible-sums
! RUN: export KMP_TEAMS_THREAD_LIMIT=64
! RUN: %fortran %s %{flags} -O0 -g && %run-fortran
! RUN: %fortran %s %{flags} -O2 && %run-fortran
! CHECK: done

program main
  implicit none
  integer, parameter :: rows = 6, columns = 120, n = rows * columns
  real(8), parameter :: total = n, odd = n / 3
  real(8) :: x(n), halves(2)
  integer :: i, threads

  do i = 1, n / 3
    x(i) = 2d0**50 * (100 + i)
    x(n / 3 + i) = 4 - 2 * mod(i, 2)
    x(2 * n / 3 + i) = -x(i)
  end do
  call scalars(.true.)
  call scalars(.false.)
  call arrays(.true., 3)
  call arrays(.false., 3)
  call assumed_shape(halves, .true.)
  call assumed_shape(halves, .false.)
  call check(of_rows(.true.) == of_rows(.false.), 'intrinsics in a term')
  call nested(.true.)
  call nested(.false.)
  do threads = 1, 7, 3
    call host(threads)
  end do
  print '(a)', 'done'

contains
  include 'Inputs/check.inc'

  subroutine scalars(on_device)
    logical, intent(in) :: on_device
    real(8) :: a, b, top, factor, inside
    real(4) :: narrow
    complex(8) :: z
    complex(4) :: w
    integer :: i, count
    a = 1; b = 2; top = 0; narrow = 0; z = (1, 2); w = 0; count = 0; inside = 0
    factor = 1 + 2d0**(-30)
    !$omp target teams distribute parallel do if(target: on_device) num_teams(3) &
    !$omp reduction(+: count, a, b, narrow, z, w, inside) reduction(max: top)
    do i = 1, n
      a = a + x(i)
      if (mod(i, 2) == 1) b = (x(i) + b) - 1
      narrow = narrow - x(i)
      z = z + cmplx(x(i), -2 * x(i), 8)
      w = w + real(x(i))
      inside = inside + (factor * factor - 1 - 2d0**(-29))
      top = max(top, x(i))
      count = count + 1
    end do
    call check(a == 1 + total .and. b == 2 + odd - n / 2, 'doubles')
    call check(narrow == -total, 'float')
    call check(z == cmplx(1 + total, 2 - 2 * total, 8) .and. w == total, 'complex')
    call check(inside == 0, 'contraction')
    call check(top == x(n / 3) .and. count == n, 'other items')
  end subroutine

  subroutine arrays(on_device, length)
    logical, intent(in) :: on_device
    integer, intent(in) :: length
    real(8) :: pair(0:1), bins(100, 2), part(8), passed(2)
    complex(8), allocatable :: whole(:)
    real(8), allocatable :: single
    integer :: i
    allocate(whole(length), single)
    pair = 0; bins = 1; whole = 0; part = 0; single = 0; passed = 0
    !$omp target teams distribute parallel do if(target: on_device) num_teams(2) &
    !$omp reduction(+: pair, bins, whole, part(4:5), single, passed)
    do i = 1, n
      pair = pair + [1, 2] * x(i)
      bins(100, mod(i, 2) + 1) = bins(100, mod(i, 2) + 1) + x(i)
      whole = whole + cmplx(1, x(i), 8)
      part(5) = part(5) + x(i)
      single = single + x(i)
      call add_to_all(passed, x(i))
    end do
    call check(all(pair == [total, 2 * total]), 'whole array')
    call check(bins(100, 2) == 1 + odd .and. sum(bins) == 200 + total, 'bins')
    call check(all(whole == cmplx(n, total, 8)), 'allocatable')
    call check(part(5) == total .and. sum(part) == total, 'section')
    call check(single == total .and. all(passed == total), 'scalar and argument')
  end subroutine

  subroutine add_to_all(sums, term)
    !$omp declare target
    real(8), intent(inout) :: sums(2)
    real(8), intent(in) :: term
    sums = sums + term
  end subroutine

  subroutine assumed_shape(sums, on_device)
    real(8), intent(out) :: sums(:)
    logical, intent(in) :: on_device
    integer :: i
    sums = 0
    !$omp target teams distribute parallel do if(target: on_device) reduction(+: sums) nowait
    do i = 1, n
      sums(mod(i, 2) + 1) = sums(mod(i, 2) + 1) + x(i)
    end do
    !$omp taskwait
    call check(sums(2) == odd, 'assumed shape')
  end subroutine

  ! A row's own sum is rounded, but in the same way everywhere.
  real(8) function of_rows(on_device) result(s)
    logical, intent(in) :: on_device
    real(8) :: y(n)
    integer :: i
    y = [(1d0 / i, i = 1, n)]
    s = 0
    !$omp target teams distribute parallel do if(target: on_device) reduction(+: s)
    do i = 1, n
      s = s + (sum(y(:i)) - dot_product(y(:i), y(:i)))
      s = s - real(sum(y(:i)) - dot_product(y(:i), y(:i)))
    end do
  end function

  subroutine nested(on_device)
    logical, intent(in) :: on_device
    real(8) :: s, bins(60), row_sum, results(rows), alone
    integer :: row, i, count
    s = 0; bins = 0; alone = 0; count = 0
    !$omp target teams distribute if(target: on_device) num_teams(4) reduction(+: s, bins)
    do row = 0, rows - 1
      s = s + 1
      !$omp parallel do reduction(+: s, bins)
      do i = 1, columns
        s = s + x(row * columns + i)
        bins(60) = bins(60) + x(row * columns + i)
      end do
    end do
    call check(s == rows + total .and. bins(60) == total, 'two levels')

    !$omp target teams distribute if(target: on_device) num_teams(4) private(row_sum)
    do row = 1, rows
      row_sum = row
      !$omp parallel do reduction(+: row_sum)
      do i = 1, n
        row_sum = row_sum + x(i)
      end do
      results(row) = row_sum
    end do
    call check(results(rows) == rows + total, 'row sums')

    !$omp target simd if(target: on_device) reduction(+: alone, count)
    do i = 1, n
      alone = alone + x(i)
      count = count + 1
    end do
    call check(alone == total .and. count == n, 'simd')
  end subroutine

  subroutine host(threads)
    integer, intent(in) :: threads
    real(8) :: loop, seen, sections, region(2)
    integer :: i, round
    loop = 0; seen = 0; sections = 0; region = 0
    !$omp parallel num_threads(threads) reduction(+: region) private(round)
    do round = 1, 2
      !$omp do reduction(+: loop) schedule(dynamic, 5)
      do i = 1, n
        loop = loop + x(i)
        region(2) = region(2) + x(i)
      end do
      !$omp single
      seen = seen + loop
      !$omp end single
    end do
    !$omp sections reduction(+: sections)
    sections = sections + 2d0**58
    !$omp section
    sections = sections + 1
    !$omp section
    sections = sections - 2d0**58
    !$omp end sections
    !$omp end parallel
    call check(seen == 3 * total .and. sections == 1, 'worksharing')
    call check(all(region == [0d0, 2 * total]), 'parallel')
  end subroutine
end program
