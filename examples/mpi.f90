! The module `mpi`, for an MPI library whose own is another compiler's.

module mpi
  implicit none
  include 'mpif.h'
end module
