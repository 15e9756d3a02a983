module halo
  use grid
  implicit none
contains
  ! The edges pass through the host, as they would on their way to MPI.
  subroutine exchange(plate)
    type(plate_type), intent(inout) :: plate
    integer :: t, nx
    do t = 1, size(plate%tiles) - 1
      nx = plate%tiles(t)%nx
      !$omp target update from(plate%tiles(t)%field%u(nx, :), plate%tiles(t + 1)%field%u(1, :))
      plate%tiles(t + 1)%field%u(0, :) = plate%tiles(t)%field%u(nx, :)
      plate%tiles(t)%field%u(nx + 1, :) = plate%tiles(t + 1)%field%u(1, :)
      !$omp target update to(plate%tiles(t)%field%u(nx + 1, :), plate%tiles(t + 1)%field%u(0, :))
    end do
  end subroutine
end module
