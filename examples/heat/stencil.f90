module stencil
  use grid
  implicit none
  real(8) :: rate
  !$omp declare target(rate)
contains
  pure real(8) function diffuse(centre, neighbours)
    !$omp declare target
    real(8), value :: centre, neighbours
    diffuse = centre + rate * (neighbours - 4 * centre)
  end function

  ! Take one step in time, and return the largest change.
  real(8) function advance(tile) result(change)
    type(tile_type), intent(inout) :: tile
    integer :: i, j
    associate (u => tile%field%u)
      !$omp target teams distribute parallel do collapse(2)
      do j = 1, tile%ny
        do i = 1, tile%nx
          tile%field%next(i, j) = diffuse(u(i, j), u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))
        end do
      end do
    end associate

    change = 0
    !$omp target teams distribute parallel do collapse(2) reduction(max: change)
    do j = 1, tile%ny
      do i = 1, tile%nx
        change = max(change, abs(tile%field%next(i, j) - tile%field%u(i, j)))
        tile%field%u(i, j) = tile%field%next(i, j)
      end do
    end do
  end function
end module
