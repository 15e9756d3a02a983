! With -fopenmp alone, device constructs run on the host and need no runtime.
! With -save-temps, they run on the device as ever.

! REQUIRES: gpu
! RUN: rm -rf %t.mod && mkdir %t.mod && cd %t.mod
! RUN: %host-flang -fopenmp %s -o %t && %t | %fcheck-generic -DHOST=T
! RUN: %fortran %s -O1 -save-temps && %run-fortran -DHOST=F
! CHECK: 5050 [[HOST]]

program main
  use omp_lib
  implicit none
  integer, allocatable :: a(:)
  integer :: i, s
  logical :: host
  a = [(i, i=1, 100)]
  s = 0
  !$omp target enter data map(to: a)
  !$omp target data map(s)
  !$omp target teams distribute parallel do reduction(+: s) nowait
  do i = 1, 100
    s = s + a(i)
  end do
  !$omp taskwait
  !$omp end target data
  !$omp target map(from: host)
  host = omp_is_initial_device()
  !$omp end target
  !$omp target update from(a)
  !$omp target exit data map(delete: a)
  print *, s, host
end program
