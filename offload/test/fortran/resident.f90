! A launch on arrays that are present neither copies nor allocates, and the
! runtime's messages have the source's names and lines.

! RUN: %fortran %s -O2 && rm -f %t.json
! RUN: env LIBOMPTARGET_VGPU_STATS=%t.json %t && %fcheck-generic < %t.json
! RUN: env LIBOMPTARGET_INFO=1 %t 2>&1 | %fcheck-generic --check-prefix=INFO
! RUN: %not --crash %t present 2>&1 | %fcheck-generic --check-prefix=ABSENT
! RUN: %not --crash %t more than 2>&1 | %fcheck-generic --check-prefix=PART
! REQUIRES: vgpu

! The first launch counts what came before it.
! CHECK: "kernel"
! CHECK-COUNT-4: {{"allocations": ?0, ?"copies": ?0[,}]}}
! CHECK-NOT: "kernel"

program main
  implicit none
  type field
    real(8), allocatable :: u(:, :)
    real(8), pointer :: p(:)
  end type
  type(field) :: whole, bare
  type(field), allocatable :: many(:)
  real(8), allocatable :: a(:)
  real(8), pointer :: p(:)
  integer :: i
  allocate (a(8), p(8), whole%u(2, 2), whole%p(2), bare%u(2, 2), many(300))
  do i = 1, size(many)
    allocate (many(i)%u(1, 1))
  end do
  if (command_argument_count() == 1) then
    ! ABSENT: resident.f90:[[#@LINE+1]]: 'bare%u' is not on the device
    !$omp target update to(present: bare%u(1, :))
  else if (command_argument_count() == 2) then
    !$omp target enter data map(to: a(1:2))
  end if
  ! INFO: at resident.f90:[[#@LINE+4]]:
  ! INFO-NEXT: alloc(a)[64]
  ! INFO: alloc(whole%p)[16]
  ! PART: resident.f90:[[#@LINE+1]]: 'a' cannot be mapped, since another part
  !$omp target enter data map(alloc: a, p, whole, whole%p, bare%u, many)
  !$omp target
  !$omp end target

  ! INFO: kernel at resident.f90:[[#@LINE+2]]:
  ! INFO: tofrom(a)[64] (implicit)
  !$omp target teams distribute parallel do
  do i = 1, 8
    a(i) = i
    p(i) = i
  end do
  call assumed(a(::2))
  !$omp target
  whole%p(1) = 1
  whole%u(1, 1) = 1
  bare%u(1, 1) = 1
  !$omp end target
  !$omp target
  many(300)%u(1, 1) = 1
  !$omp end target
contains
  subroutine assumed(x)
    real(8) :: x(:)
    !$omp target
    x(2) = 0
    !$omp end target
  end subroutine
end program
