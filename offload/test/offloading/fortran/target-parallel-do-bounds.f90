! A loop on the device stops at its upper bound.
! REQUIRES: flang, amdgpu

! RUN: %libomptarget-compile-fortran-run-and-check-generic
program main
   integer :: x(12)
   integer :: i

   x = 0
   !$omp target parallel do map(tofrom: x)
   do i = 2, 10
      x(i) = 1
   end do
   print '(12i1)', x
end program main

! CHECK: 011111111100
