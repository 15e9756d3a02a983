! A plate, cut into tiles along its first dimension.
module grid
  implicit none
  type :: field_type
    ! Both have a halo of one cell on each side.
    real(8), allocatable :: u(:, :), next(:, :)
  end type

  type :: tile_type
    integer :: nx, ny
    type(field_type) :: field
  end type

  type :: plate_type
    type(tile_type), allocatable :: tiles(:)
  contains
    procedure :: create
  end type
contains
  ! The plate is cold, but for its left edge.
  subroutine create(this, count, nx, ny)
    class(plate_type), intent(out) :: this
    integer, intent(in) :: count, nx, ny
    integer :: t
    allocate (this%tiles(count))
    do t = 1, count
      associate (tile => this%tiles(t))
        tile%nx = nx
        tile%ny = ny
        allocate (tile%field%u(0:nx + 1, 0:ny + 1), source=0d0)
        allocate (tile%field%next, source=tile%field%u)
      end associate
    end do
    this%tiles(1)%field%u(0, :) = 1
  end subroutine
end module
