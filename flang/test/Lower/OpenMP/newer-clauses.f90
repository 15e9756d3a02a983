! A clause that is newer than the selected version is lowered too.

! RUN: %flang_fc1 -emit-hlfir -fopenmp -fopenmp-version=45 %s -o - | FileCheck %s

! CHECK: omp.wsloop order(
! CHECK: fir.call @_QPwork
!$omp parallel do order(concurrent)
do i = 1, 4
  call work(i)
end do
end
