! What the host evaluates for the launch of a target region.

! RUN: %flang_fc1 -emit-hlfir -fopenmp -fopenmp-version=52 %s -o - | FileCheck %s \
! RUN:   --implicit-check-not=omp.map.info --implicit-check-not=fir.call

! Each clause is evaluated once, and `sizes` is not mapped.
! CHECK-LABEL: func @_QPany_expression(
! CHECK: fir.call @_QPlimit(
! CHECK: hlfir.maxval
! CHECK: omp.map.info {{.*}} {name = "many"}
! CHECK: omp.map.info {{.*}} omp.num_teams}
! CHECK: omp.map.info {{.*}} omp.thread_limit}
! CHECK: omp.map.info {{.*}} omp.teams_condition}
! CHECK: omp.target
! CHECK-NEXT: ^bb0(%{{.*}}, %[[A:.*]]: !fir.ref<i32>, %[[B:.*]]: !fir.ref<i32>, %[[C:.*]]: !fir.ref<i32>):
! CHECK-DAG: %[[TEAMS:.*]] = fir.load %[[A]]
! CHECK-DAG: %[[LIMIT:.*]] = fir.load %[[B]]
! CHECK-DAG: %[[WORD:.*]] = fir.load %[[C]]
! CHECK-DAG: %[[IF:.*]] = fir.convert %[[WORD]]
! CHECK: omp.teams num_teams( to %[[TEAMS]] : i32) if(%[[IF]]) thread_limit(%[[LIMIT]] : i32)
! CHECK: } {omp.max_threads = 0 : i32}
subroutine any_expression(sizes, many)
  integer :: sizes(:), limit
  logical :: many
  !$omp target teams num_teams(maxval(sizes)) thread_limit(limit()) if(teams: many)
  many = .false.
  !$omp end target teams
end subroutine

! The host has the region's value of n in the first region only.
! CHECK-LABEL: func @_QPseparate_parallel(
! CHECK: omp.map.info {{.*}} {name = "n"}
! CHECK: omp.map.info {{.*}} omp.num_threads}
! CHECK: } {omp.max_threads = 0 : i32}
! CHECK: omp.map.info {{.*}} {name = "n"}
! CHECK: } {omp.max_threads = -1 : i32}
! CHECK: omp.map.info {{.*}} {name = "n"}
! CHECK: } {omp.max_threads = -1 : i32}
subroutine separate_parallel(n)
  !$omp target
  !$omp parallel num_threads(2 * n)
  !$omp end parallel
  !$omp end target

  !$omp target map(to: n)
  !$omp parallel num_threads(n)
  !$omp end parallel
  !$omp end target

  !$omp target
  n = 3
  !$omp parallel num_threads(n)
  !$omp end parallel
  !$omp end target
end subroutine

! The host's n may be out of date, so it must not divide by it.
! CHECK-LABEL: func @_QPtrip_counts(
! CHECK-COUNT-3: omp.map.info {{.*}} {name = "{{[nij]}}"}
! CHECK: omp.map.info {{.*}} omp.thread_limit}
! CHECK: omp.map.info {{.*}} omp.trip_count}
! CHECK: } {omp.max_threads = 64 : i32}
! CHECK-COUNT-2: omp.map.info {{.*}} {name = "{{[ni]}}"}
! CHECK: omp.target
subroutine trip_counts(n)
  !$omp target
  !$omp teams thread_limit(64)
  !$omp distribute collapse(2)
  do i = 1, n / 2
    do j = 1, max(n, 3), 2
    end do
  end do
  !$omp end teams
  !$omp end target

  !$omp target teams distribute
  do i = 1, 100 / n
  end do
end subroutine

! CHECK-LABEL: func @_QPintents(
! CHECK: fir.call @_QPcallee(
! CHECK: func.func private @_QPcallee(!fir.ref<i32>, !fir.ref<i32> {fir.intent_in})
subroutine intents()
  interface
    subroutine callee(a, b)
      integer :: a
      integer, intent(in) :: b
    end subroutine
  end interface
  !$omp target
  call callee(1, 2)
  !$omp end target
end subroutine
