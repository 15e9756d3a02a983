! RUN: %flang_fc1 -fopenmp -fdebug-unparse %s | FileCheck %s
! RUN: %flang_fc1 -fopenmp -fdebug-dump-symbols %s | FileCheck %s --check-prefix=SYMBOLS

subroutine loops(k)
  ! CHECK: !$OMP TEAMS LOOP
  ! SYMBOLS: inner (OmpPrivate, OmpPreDetermined)
  integer :: inner
  !$omp teams loop
  do i = 1, 9
    if (i == 2) cycle
    do inner = 1, 9
    end do
  end do

  ! CHECK: !$OMP PARALLEL LOOP
  !$omp parallel loop
  do i = 1, 9
  end do

  ! Only clauses of one construct conflict.
  !$omp target map(k)
  !$omp end target
  !$omp target private(k)
  !$omp end target
end subroutine
