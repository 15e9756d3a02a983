! What a device would get wrong is refused, with its line and what to write.

! DEFINE: %{refuse} = not %flang_fc1 -emit-llvm -fopenmp -module-dir %t -o -
! DEFINE: %{check} = 2>&1 | FileCheck --implicit-check-not="LLVM ERROR"
! RUN: split-file --leading-lines %s %t
! RUN: %{refuse} %t/league.f90 %{check} %t/league.f90
! RUN: %{refuse} %t/sections.f90 %{check} %t/sections.f90
! RUN: %{refuse} %t/component.f90 %{check} %t/component.f90
! RUN: %{refuse} %t/orphan.f90 %{check} %t/orphan.f90
! RUN: %{refuse} %t/ancestor.f90 %{check} %t/ancestor.f90
! RUN: %{refuse} %t/allocator.f90 %{check} %t/allocator.f90
! RUN: %{refuse} %t/directive.f90 %{check} %t/directive.f90
! RUN: %{refuse} %t/internal.f90 %{check} %t/internal.f90
! RUN: %{refuse} %t/type.f90 %{check} %t/type.f90

!--- league.f90
!$omp target teams
! CHECK: :[[#@LINE+1]]:{{.*}} put the same REDUCTION on the TEAMS construct
!$omp loop reduction(+: k)
do i = 1, 9
  k = k + i
end do
!$omp end target teams
end

!--- sections.f90
integer :: a(9)
! CHECK: :[[#@LINE+1]]:{{.*}} only one section of 'a'
!$omp target parallel reduction(+: a(2:3), a(5))
!$omp end target parallel
end

!--- component.f90
type t
  integer :: a(9)
end type
type(t) :: x
! CHECK: :[[#@LINE+1]]:{{.*}} REDUCTION takes a variable, or an element or section
!$omp target parallel reduction(+: x%a(2))
!$omp end target parallel
end

!--- orphan.f90
! CHECK: :[[#@LINE+1]]:{{.*}} IN_REDUCTION is supported only inside
!$omp task in_reduction(+: k)
!$omp end task
end

!--- ancestor.f90
! CHECK: :[[#@LINE+1]]:{{.*}} DEVICE(ANCESTOR:) is not supported
!$omp target device(ancestor: 1)
!$omp end target
end

!--- allocator.f90
integer(8) :: handle
! CHECK: :[[#@LINE+1]]:{{.*}} takes only a predefined allocator
!$omp target private(k) allocate(handle: k)
!$omp end target
end

!--- directive.f90
integer, allocatable :: a(:)
!$omp target
! CHECK: :[[#@LINE+1]]:{{.*}} ALLOCATE and ALLOCATORS directives are not supported
!$omp allocate(a) allocator(1)
allocate (a(9))
!$omp end target
end

!--- internal.f90
subroutine host(k)
  !$omp target
  ! CHECK: :[[#@LINE+1]]:{{.*}} 'outer' uses variables of its host
  call outer
  !$omp end target
contains
  subroutine outer
    call inner
  end subroutine
  subroutine inner
    k = 1
  end subroutine
end

!--- type.f90
type t
  integer, allocatable :: a(:)
end type
! CHECK: :[[#@LINE+1]]:{{.*}} DECLARE REDUCTION is not supported for a type that
!$omp declare reduction(last: t: omp_out = omp_in)
end
