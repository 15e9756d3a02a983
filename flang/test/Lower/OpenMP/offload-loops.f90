! The nests of operations that composite and generic loops become.

! RUN: %flang_fc1 -emit-hlfir -fopenmp %s -o - | FileCheck %s

! The private index is made inside the parallel region.
! CHECK-LABEL: func @_QPcomposite(
! CHECK:      omp.target
! CHECK:      omp.teams reduction(@add_reduction_i32 -> %{{.*}})
! CHECK-NEXT: ^bb0(%[[TEAM:.*]]: !fir.ref<i32>):
! CHECK:      %[[S:.*]]:2 = hlfir.declare %[[TEAM]]
! CHECK:      omp.parallel num_threads(
! CHECK:      fir.alloca i32 {bindc_name = "i", pinned
! CHECK:      omp.distribute dist_schedule_static {
! CHECK-NEXT: omp.wsloop reduction(@add_reduction_i32 %[[S]]#0 ->
! CHECK-NEXT: omp.simd
! CHECK-NEXT: omp.loop_nest
subroutine composite(s)
  integer :: s, i
  !$omp target teams distribute parallel do simd reduction(+: s) &
  !$omp num_threads(4) dist_schedule(static)
  do i = 1, 10
    s = s + i
  end do
end subroutine

! CHECK-LABEL: func @_QPbindings(
! CHECK:      omp.teams
! CHECK:      omp.parallel
! CHECK:      omp.distribute {
! CHECK-NEXT: omp.wsloop
! CHECK:      omp.simd
! CHECK:      omp.teams
! CHECK-NOT:  omp.parallel
! CHECK:      omp.distribute {
! CHECK-NEXT: omp.loop_nest
! CHECK:      omp.parallel
! CHECK:      omp.wsloop
subroutine bindings(a)
  integer :: a(9, 9), i, j
  !$omp teams loop
  do i = 1, 9
    !$omp loop
    do j = 1, 9
      a(j, i) = 0
    end do
  end do
  !$omp teams loop
  do i = 1, 9
    !$omp parallel loop
    do j = 1, 9
      a(j, i) = 0
    end do
  end do
end subroutine

! CHECK-LABEL: func @_QPcopies(
! CHECK: %[[COPY:.*]] = fir.alloca !fir.array<9xi32> {bindc_name = "a", pinned
! CHECK: %[[A:.*]]:2 = hlfir.declare %[[COPY]]
! CHECK: hlfir.assign %{{.*}} to %[[A]]#0
! CHECK: omp.map.info var_ptr(%[[A]]#1 {{.*}} map_clauses(implicit, to)
! CHECK: omp.map.info {{.*}} map_clauses(implicit, tofrom) capture(ByRef) {{.*}}"k"
subroutine copies(a, k)
  integer :: a(9), k
  !$omp target firstprivate(a) defaultmap(tofrom: scalar)
  k = a(1)
  !$omp end target
end subroutine

! CHECK-LABEL: func @_QPhas_interface(
! CHECK-NOT:  omp.declare_target
! CHECK-SAME: {{$}}
subroutine has_interface()
  interface
    subroutine on_device()
      !$omp declare target
    end subroutine
  end interface
  call on_device()
end subroutine
