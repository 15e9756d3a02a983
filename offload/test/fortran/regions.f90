! The clauses of data regions, sections with gaps, and each kind of argument.

! RUN: %fortran %s -O1 -w && %run-fortran
! CHECK: done

program main
  use iso_c_binding
  use omp_lib
  implicit none
  integer :: a(10), grid(6, 6)
  call sections()
  call addresses(.true.)
  call addresses(.false.)
  call modifiers()
  call defaults()

  a = 1
  grid = 0
  call shapes(a(10:1:-3), grid(2, :), grid(3, :))
  call check(sum(a) == 14 .and. a(7) == 2 .and. sum(grid) == 12 .and. grid(3, 6) == 1, 'gaps')
  call shapes(a(1:0), a(1:0), a(1:0))
  call sizes(grid, a, 2, 'text')
  call check(grid(6, 2) == 7 .and. a(1) == iachar('x'), 'bounds and strings')
  call options(0)
  call options(5, a(::2))
  print '(a)', 'done'
contains
  subroutine sections()
    integer :: a(0:5, 6)
    a = 0
    !$omp target data map(to: a)
    a = 1
    !$omp target update to(a(0, :), a(2:3, 2:3))
    a = 5
    !$omp target update from(a(:, 1:5:2))
    !$omp end target data
    call check(sum(a) == 18 * 5 + 3 + 2 .and. a(3, 3) == 1 .and. a(1, 3) == 0, 'updates')
    a = 0
    !$omp target map(from: a(1:2, 2:3))
    a(1:2, 2:3) = 1
    !$omp end target
    call check(sum(a) == 4 .and. a(2, 3) == 1, 'a map of a block')
  end subroutine

  subroutine addresses(is_on)
    logical :: is_on
    integer, target :: fixed(4)
    integer, allocatable, target :: grown(:)
    integer, pointer :: view(:)
    type(c_ptr) :: raw, seen(3), expected(3)
    integer :: i, device
    device = omp_get_default_device()
    allocate (grown(0:3))
    fixed = 0
    grown = 0
    raw = c_loc(fixed)
    expected = [c_loc(fixed), c_loc(grown), raw]
    !$omp target data map(fixed, grown) if(is_on)
    do i = 1, merge(3, 0, is_on)
      expected(i) = omp_get_mapped_ptr(expected(i), device)
    end do
    !$omp target data use_device_addr(fixed, grown) use_device_ptr(raw) if(is_on)
    seen = [c_loc(fixed), c_loc(grown), raw]
    !$omp target has_device_addr(grown) if(is_on)
    grown(0) = 1
    !$omp end target
    call on_device(fixed, is_on)
    !$omp target if(is_on)
    grown(1) = fixed(4) + 1
    !$omp end target
    !$omp end target data
    !$omp end target data
    do i = 1, 3
      call check(c_associated(seen(i), expected(i)), 'use_device_addr')
    end do
    call check(all(grown(:1) == [1, 3]) .and. fixed(4) == 2, 'has_device_addr')
  end subroutine

  subroutine on_device(x, is_on)
    integer :: x(*)
    logical :: is_on
    !$omp target is_device_ptr(x) if(is_on)
    x(4) = 2
    !$omp end target
  end subroutine

  subroutine modifiers()
    integer :: fixed(2), s
    integer, allocatable :: grown(:)
    fixed = 1
    grown = fixed
    !$omp target data map(close, to: fixed, grown)
    fixed = 2
    grown = 3
    !$omp target map(always, present, to: fixed, grown) map(to: s) map(from: s)
    s = fixed(2) * grown(2)
    !$omp end target
    fixed = 0
    grown = 0
    !$omp target update from(present: fixed, grown)
    !$omp end target data
    call check(s == 6 .and. fixed(1) == 2 .and. grown(1) == 3, 'modifiers')
  end subroutine

  subroutine defaults()
    integer :: fixed(2), k, s, i
    integer, allocatable :: grown(:)
    fixed = 1
    grown = fixed
    k = 1
    !$omp target data map(to: fixed, grown)
    fixed = 2
    grown = 2
    !$omp target defaultmap(firstprivate) map(from: s)
    s = fixed(1) + grown(1) + k
    fixed = 7
    grown(1) = 7
    !$omp end target
    call check(s == 5 .and. fixed(1) == 2 .and. grown(1) == 2, 'defaultmap(firstprivate)')
    !$omp target defaultmap(present: aggregate) defaultmap(tofrom: scalar)
    k = fixed(1) + grown(1)
    !$omp end target
    !$omp end target data
    call check(k == 2, 'defaultmap(present)')
    !$omp target teams distribute defaultmap(none) map(fixed) firstprivate(k) if(s > 0)
    do i = 1, 2
      fixed(i) = k + i
    end do
    !$omp target defaultmap(to: all)
    fixed = 0
    !$omp end target
    call check(fixed(2) == 4, 'defaultmap(none) and defaultmap(to)')
  end subroutine

  subroutine shapes(x, y, z)
    integer :: x(0:), y(:), z(:), i
    !$omp target teams distribute parallel do
    do i = 1, size(y)
      if (i <= size(x)) x(i - 1) = 2
      y(i) = 1
      z(i) = 1
    end do
  end subroutine

  subroutine sizes(x, y, r, text)
    integer :: r, x(6, *), y(-r:r)
    character(*), intent(in) :: text
    character(4) :: words(3)
    !$omp target data map(x(:, 2:3))
    !$omp target map(y)
    x(6, 2) = 7
    y(-r) = iachar(text(len(text) - 1:))
    words(3) = 'last'
    !$omp end target
    !$omp end target data
    call check(words(3) == 'last', 'an array of strings')
  end subroutine

  subroutine options(expected, x, y)
    integer :: expected, s
    integer, optional :: x(:)
    integer, optional, allocatable :: y(:)
    s = 0
    !$omp target data map(to: x(1:1))
    !$omp target map(s)
    if (present(x)) s = size(x)
    if (present(y)) s = -1
    !$omp end target
    !$omp end target data
    call check(s == expected, 'optional arguments')
  end subroutine
  include 'Inputs/check.inc'
end program
