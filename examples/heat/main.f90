! Heat spreads over a plate. The host checks the tiles against one plain array.
program heat
  use halo
  use stencil
  implicit none
  integer, parameter :: tiles = 3, nx = 3, ny = 8, width = tiles * nx, steps = 10
  type(plate_type) :: plate
  real(8) :: u(0:width + 1, 0:ny + 1), before(width, ny), change, error
  integer :: step, t

  rate = 0.2d0
  call plate%create(tiles, nx, ny)
  !$omp target update to(rate)
  !$omp target enter data map(to: plate)
  do step = 1, steps
    change = 0
    do t = 1, tiles
      change = max(change, advance(plate%tiles(t)))
    end do
    call exchange(plate)
  end do
  !$omp target exit data map(from: plate)

  u = 0
  u(0, :) = 1
  do step = 1, steps
    before = u(1:width, 1:ny)
    u(1:width, 1:ny) = (1 - 4 * rate) * before + rate * &
                       (u(:width - 1, 1:ny) + u(2:, 1:ny) + u(1:width, :ny - 1) + u(1:width, 2:))
  end do
  error = abs(change - maxval(abs(u(1:width, 1:ny) - before)))
  do t = 1, tiles
    error = max(error, maxval(abs(plate%tiles(t)%field%u(1:nx, :) - u((t - 1) * nx + 1:t * nx, :))))
  end do
  if (error > 1d-14) error stop 'FAIL'
  print '(a, f8.6)', 'PASS: the last change was ', change
end program
