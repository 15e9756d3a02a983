! Every kind of variable, array assignment, and procedures in a region.

! RUN: %fortran %S/Inputs/settings.f90 %s -O0 -w && %run-fortran
! RUN: %fortran %S/Inputs/settings.f90 %s -O2 -w && %run-fortran
! CHECK: done

program main
  use iso_c_binding
  use settings
  implicit none
  type point
    real :: x(3)
    integer :: tag
  end type
  integer :: i, s, a(10), b(10)
  integer, allocatable, target :: grid(:, :)
  integer, pointer :: view(:, :)
  type(point) :: p(4)
  character(12) :: word
  character(3) :: short
  real(8) :: total

  allocate (field(0:99))
  field = 1
  total = 0
  !$omp target
  scale = scale + 1
  !$omp end target
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 0, 99
    total = total + field(i) * scaled(i)
  end do
  call check(total == 3 * 4950 .and. scale == 2, 'module data')

  a = [(i, i = 1, 10)]
  p(1) = point([1, 2, 3], 7)
  short = 'abc'
  !$omp target map(word)
  b = a
  a(2:) = a(:9)
  b = b(10:1:-1) + scaled(1)
  where (b > 10) b = 0
  p(2:) = p(1)
  word = short
  call negate(a(1::2), 5)
  !$omp end target
  call check(all(a == [-1, 1, -2, 3, -4, 5, -6, 7, -8, 9]), 'overlap')
  call check(all(b == [0, 0, 0, 10, 9, 8, 7, 6, 5, 4]), 'where')
  call check(p(4)%tag == 7 .and. word == 'abc', 'records and strings')

  s = 0
  !$omp target teams distribute parallel do reduction(+: s) num_teams(2)
  do i = 1, 20
    s = s + with_temporaries(i)
  end do
  call check(s == 3 * 2870, 'automatic and allocatable locals')

  allocate (grid(3, 5))
  grid = 0
  view => grid
  !$omp target map(view(:, 4:5))
  do concurrent(i = 1:3)
    view(i, 4:5) = i
  end do
  !$omp end target
  call check(sum(grid) == 12 .and. grid(3, 5) == 3, 'a section')

  call shapes(grid(:, 4), grid(:, 5), grid(:, 1), 3)
  call check(all(grid(:, 1) == [2, 4, 6]), 'dummy arguments')
  !$omp target map(from: s)
  s = applied(tripled, 4)
  !$omp end target
  call check(s == 12, 'a procedure as an argument')
  call constants([5, 6], s)
  call check(s == 6 * 3, 'constants')
  call device_pointer(s)
  call check(s == 10, 'is_device_ptr')
  call options(s)
  call check(s == 0, 'absent arguments')
  call options(s, 4, a, b)
  call check(s == 4 + 1 + 10, 'present arguments')
  print '(a)', 'done'
contains
  subroutine negate(x, n)
    !$omp declare target
    integer :: n, x(n)
    x = -x
  end subroutine

  integer function applied(f, n)
    procedure(tripled) :: f
    integer :: n
    applied = f(n)
  end function

  integer function with_temporaries(n)
    !$omp declare target
    integer :: n, automatic(n)
    integer, allocatable :: grown(:)
    automatic = n
    grown = automatic * 3
    with_temporaries = sum(grown)
  end function

  subroutine shapes(x, y, z, n)
    integer :: n, x(-1:), z(2:n + 1), i
    integer, contiguous :: y(:)
    !$omp target teams distribute parallel do
    do i = 1, size(y)
      z(i + 1) = x(i - 2) + y(i)
    end do
  end subroutine

  subroutine constants(given, s)
    integer, intent(in) :: given(2)
    integer, parameter :: table(2) = [2, 3]
    integer :: s, i
    i = 2
    !$omp target map(from: s)
    s = given(i) * table(i)
    !$omp end target
  end subroutine

  subroutine device_pointer(s)
    use omp_lib
    integer :: s
    integer, pointer :: numbers(:)
    type(c_ptr) :: memory
    memory = omp_target_alloc(16_c_size_t, omp_get_default_device())
    !$omp target is_device_ptr(memory) private(numbers) map(from: s)
    call c_f_pointer(memory, numbers, [4])
    numbers = [1, 2, 3, 4]
    s = numbers(1) + numbers(2) * numbers(4) + 1
    !$omp end target
    call omp_target_free(memory, omp_get_default_device())
  end subroutine

  subroutine options(s, x, y, z)
    integer :: s
    integer, optional :: x, y(10), z(:)
    logical :: has_z
    has_z = present(z)
    s = 0
    !$omp target map(s)
    if (present(x)) s = s + x
    if (present(y)) s = s + y(2)
    if (has_z) s = s + z(4)
    !$omp end target
  end subroutine
  include 'Inputs/check.inc'
end program
