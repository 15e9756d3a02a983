! Each rank sums its share on a device, and MPI adds the ranks' sums.

program main
  use mpi
  use omp_lib
  implicit none
  integer(8), parameter :: n = 2**20
  integer(8) :: i, total
  integer :: rank, ranks, node, local_rank, error

  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  call mpi_comm_size(mpi_comm_world, ranks, error)
  ! The ranks of a node take its devices in turn.
  call mpi_comm_split_type(mpi_comm_world, mpi_comm_type_shared, 0, &
                           mpi_info_null, node, error)
  call mpi_comm_rank(node, local_rank, error)
  if (omp_get_num_devices() > 0) &
    call omp_set_default_device(mod(local_rank, omp_get_num_devices()))

  total = 0
  !$omp target teams distribute parallel do reduction(+: total)
  do i = n * rank / ranks, n * (rank + 1) / ranks - 1
    total = total + i
  end do
  call mpi_allreduce(mpi_in_place, total, 1, mpi_integer8, mpi_sum, &
                     mpi_comm_world, error)

  print '(a, i0, a, i0, a, i0, 1x, a)', 'rank ', rank, ' of ', ranks, ': ', &
    total, merge('PASS', 'FAIL', total == n * (n - 1) / 2)
  call mpi_finalize(error)
  if (total /= n * (n - 1) / 2) error stop
end program
