! Predefined allocators leave a private variable as it is.

! RUN: %fortran %s -O2 && %run-fortran
! CHECK: done

program main
  use omp_lib
  implicit none
  integer :: a(9), x, i
  x = 5
  !$omp target teams distribute firstprivate(x) &
  !$omp   uses_allocators(omp_pteam_mem_alloc) allocate(omp_pteam_mem_alloc: x)
  do i = 1, 9
    a(i) = x + i
  end do
  call check(sum(a) == 90, 'ALLOCATE')
  print '(a)', 'done'
contains
  include 'Inputs/check.inc'
end program
