! Components go to the device with their parent or alone, in any order.

! RUN: %fortran %s -O0 && %run-fortran
! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

module fields
  implicit none
  type field
    integer :: n = 0
    real(8), allocatable :: u(:, :), unused(:)
    integer, pointer :: link(:) => null()
  end type
  type tile
    type(field) :: field
    type(field) :: halos(2)
    integer, allocatable :: count
  end type
  type chunk_type
    type(tile), allocatable :: tiles(:)
    character(:), allocatable :: name
  end type
  type vector
    integer :: n
    real(8), allocatable, private :: x(:)
  contains
    procedure :: fill, total
  end type
  type, extends(vector) :: weighted
    real(8), allocatable :: w(:)
  end type
  type node
    integer :: value
    type(node), allocatable :: next
  end type
contains
  subroutine fill(this, value)
    class(vector), intent(inout) :: this
    real(8), intent(in) :: value
    integer :: i
    allocate (this%x(this%n))
    !$omp target teams distribute parallel do
    do i = 1, this%n
      this%x(i) = value
    end do
  end subroutine

  real(8) function total(this) result(s)
    class(vector), intent(in) :: this
    integer :: i
    s = 0
    select type (this)
    type is (weighted)
      !$omp target teams distribute parallel do reduction(+: s)
      do i = 1, size(this%x)
        s = s + this%x(i) * this%w(i)
      end do
    class default
      !$omp target map(to: this%x) map(s)
      s = first(this) * size(this%x)
      !$omp end target
    end select
  end function

  real(8) function first(v)
    !$omp declare target
    class(vector), intent(in) :: v
    first = v%x(1)
  end function
end module

program main
  use fields
  implicit none
  call nested()
  call pointers()
  call members()
  call objects()
  print '(a)', 'done'
contains
  subroutine nested()
    type(chunk_type) :: chunk
    integer :: t, i, j
    logical :: is_right
    allocate (chunk%tiles(0:2))
    chunk%name = 'sea'
    do t = 0, 2
      allocate (chunk%tiles(t)%field%u(-1:2, 3), source=1d0)
      allocate (chunk%tiles(t)%halos(2)%u(0, 2))
      chunk%tiles(t)%count = t
    end do

    !$omp target map(chunk) map(from: is_right)
    is_right = lbound(chunk%tiles(1)%field%u, 1) == -1 .and. len(chunk%name) == 3 &
               .and. allocated(chunk%tiles(2)%halos(2)%u) &
               .and. .not. allocated(chunk%tiles(2)%halos(1)%u)
    chunk%name(1:1) = 't'
    chunk%tiles(2)%count = chunk%tiles(2)%count + 5
    chunk%tiles(0)%field%n = 9
    !$omp end target
    call check(is_right .and. chunk%name == 'tea' .and. chunk%tiles(2)%count == 7 &
               .and. chunk%tiles(0)%field%n == 9, 'with the parent')

    !$omp target enter data map(to: chunk)
    do t = 0, 2
      chunk%tiles(t)%field%u = 0
      !$omp target teams distribute parallel do collapse(2)
      do j = 1, 3
        do i = -1, 2
          chunk%tiles(t)%field%u(i, j) = chunk%tiles(t)%field%u(i, j) + t
        end do
      end do
    end do
    call check(all(chunk%tiles(2)%field%u == 0), 'resident')
    !$omp target update from(chunk%tiles(2)%field%u(0, :), chunk%tiles(1))
    call check(sum(chunk%tiles(2)%field%u) == 9 .and. chunk%tiles(2)%field%u(0, 3) == 3 &
               .and. all(chunk%tiles(1)%field%u == 2) &
               .and. all(chunk%tiles(0)%field%u == 0), 'updates of parts')
    !$omp target exit data map(from: chunk)
    call check(all(chunk%tiles(0)%field%u == 1), 'exit')

    !$omp target enter data map(to: chunk%tiles(1)%field%u)
    chunk%tiles(1)%field%u = 0
    !$omp target
    chunk%tiles(0)%field%u(2, 3) = chunk%tiles(1)%field%u(2, 3) + 10
    !$omp end target
    !$omp target exit data map(delete: chunk%tiles(1)%field%u)
    call check(chunk%tiles(0)%field%u(2, 3) == 12, 'without the parent')
  end subroutine

  subroutine pointers()
    type(field) :: f
    integer, target :: a(4), b(4)
    integer :: order, s
    logical :: is_attached
    f%link => a
    do order = 1, 2
      a = order
      !$omp target enter data map(to: f) if(order == 1)
      !$omp target enter data map(to: f%link)
      !$omp target enter data map(to: f) if(order == 2)
      a = 0
      !$omp target map(from: s)
      s = f%link(4)
      !$omp end target
      !$omp target exit data map(release: f%link)
      !$omp target map(from: is_attached)
      is_attached = associated(f%link)
      !$omp end target
      !$omp target exit data map(from: f)
      call check(s == order .and. .not. is_attached .and. associated(f%link, a), 'attach')
    end do

    a = 1
    b = [1, 2, 3, 4]
    !$omp target data map(to: f, a, b)
    f%link => b(4:1:-2)
    !$omp target map(from: s)
    s = 10 * f%link(1) + f%link(2)
    !$omp end target
    !$omp end target data
    call check(s == 42, 'a pointer that the host has moved')
  end subroutine

  subroutine members()
    type plain
      integer :: before, values(6), after
    end type
    type(plain) :: p, list(5)
    type(node) :: head
    p = plain(1, 2, 3)
    !$omp target map(to: p%before) map(from: p%values(2:3))
    p%values(2:3) = p%before + p%after
    p%before = 8
    p%after = 9
    !$omp end target
    call check(p%before == 1 .and. all(p%values == [2, 4, 4, 2, 2, 2]) .and. p%after == 9, &
               'named and implied members')

    list = plain(1, 2, 3)
    !$omp target data map(to: list)
    list = plain(0, 0, 0)
    !$omp target update from(list(2:)%after)
    !$omp end target data
    call check(sum(list%after) == 12 .and. sum(list%before) == 0, 'a component of a section')

    allocate (head%next)
    allocate (head%next%next)
    !$omp target
    head%next%next%value = 6
    !$omp end target
    call check(head%next%next%value == 6, 'a recursive type')
  end subroutine

  subroutine objects()
    type(vector) :: v
    class(vector), allocatable :: w
    v%n = 10
    call v%fill(2d0)
    allocate (weighted :: w)
    w%n = 4
    select type (w)
    type is (weighted)
      w%w = [1, 2, 3, 4]
    end select
    call w%fill(3d0)
    call check(v%total() == 20 .and. w%total() == 30, 'type-bound procedures')
  end subroutine
  include 'Inputs/check.inc'
end program
