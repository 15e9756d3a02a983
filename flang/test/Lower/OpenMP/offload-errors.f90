! What a device would get wrong is refused, with its line.

! RUN: split-file --leading-lines %s %t
! RUN: %not_todo_cmd %flang_fc1 -emit-hlfir -fopenmp %t/triangle.f90 -o - 2>&1 | FileCheck %t/triangle.f90
! RUN: %not_todo_cmd %flang_fc1 -emit-hlfir -fopenmp %t/imperfect.f90 -o - 2>&1 | FileCheck %t/imperfect.f90
! RUN: %not_todo_cmd %flang_fc1 -emit-hlfir -fopenmp %t/section.f90 -o - 2>&1 | FileCheck %t/section.f90
! RUN: %not_todo_cmd %flang_fc1 -emit-hlfir -fopenmp %t/league.f90 -o - 2>&1 | FileCheck %t/league.f90

!--- triangle.f90
!$omp target teams distribute collapse(2)
do i = 1, 9
  ! CHECK: :[[#@LINE+1]]:{{.*}} COLLAPSE of a loop whose bounds depend on an outer one
  do j = 1, i
  end do
end do
end

!--- imperfect.f90
!$omp target teams distribute collapse(2)
do i = 1, 9
  do j = 1, 9
  end do
  ! CHECK: :[[#@LINE+1]]:{{.*}} COLLAPSE of loops that are not perfectly nested
  k = i
end do
end

!--- section.f90
integer :: a(9)
! CHECK: :[[#@LINE+1]]:{{.*}} REDUCTION of a part of a variable on a device
!$omp target parallel reduction(+: a(2:3))
a(2) = a(2) + 1
!$omp end target parallel
end

!--- league.f90
!$omp target teams
! CHECK: :[[#@LINE+1]]:{{.*}} REDUCTION on a LOOP construct inside a TEAMS construct without
!$omp loop reduction(+: k)
do i = 1, 9
  k = k + i
end do
!$omp end target teams
end
