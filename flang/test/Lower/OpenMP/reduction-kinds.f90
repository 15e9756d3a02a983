! RUN: %flang_fc1 -emit-hlfir -fopenmp %s -o - | FileCheck %s

! CHECK-DAG: omp.declare_reduction @and_reduction : !fir.logical<4>
! CHECK-DAG: omp.declare_reduction @and_reduction_l8 : !fir.logical<1>
! CHECK-DAG: omp.declare_reduction @and_reduction_byref_box_2xl32 :
! CHECK-DAG: arith.constant -170141183460469231731687303715884105728 : i128
subroutine kinds(usual, small, pair, wide)
  logical :: usual, pair(2)
  logical(1) :: small
  integer(16) :: wide
  !$omp parallel reduction(.and.: usual, small, pair) reduction(max: wide)
  !$omp end parallel
end subroutine
