! DO CONCURRENT runs the instructions that the same OpenMP loop runs.

! REQUIRES: vgpu
! RUN: %fortran %s -O3 -mllvm -openmp-offload-do-concurrent && rm -f %t.json
! RUN: env LIBOMPTARGET_VGPU_CHECK=0 LIBOMPTARGET_VGPU_PTX=1 \
! RUN:   LIBOMPTARGET_VGPU_STATS=%t.json %t
! RUN: %fcheck-generic --input-file=%t.json
! CHECK:      [[COUNTS:"teams".*"divisions":[0-9]+]]
! CHECK-NEXT: [[COUNTS]]

subroutine update(x, y, n, s)
  integer :: n, i
  real(8) :: x(n), y(n), s
  !$omp target teams distribute parallel do reduction(+: s)
  do i = 1, n
    y(i) = y(i) + 2 * x(i)
    s = s + y(i)
  end do
  do concurrent(i=1:n) reduce(+:s)
    y(i) = y(i) + 2 * x(i)
    s = s + y(i)
  end do
end subroutine

real(8) :: x(9000) = 1, y(9000) = 0, s = 0
call update(x, y, 9000, s)
if (s /= 54000) error stop
end
