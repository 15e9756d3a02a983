! RUN: %flang_fc1 -fdebug-unparse -fopenmp %s | FileCheck --ignore-case %s

real :: a(4), present(4), close
! CHECK: map(present, always, close, to: a(1:2))
!$omp target enter data MAP(Present, Always, Close, To: a(1:2))
! CHECK: from(present: a)
!$omp target update from(present: a)
! CHECK: defaultmap(present: aggregate)
!$omp target defaultmap(present: aggregate)
!$omp end target

! Variables may have the modifiers' names.
! CHECK: map(tofrom:close,present(1_4:2_4))
!$omp target map(tofrom: close, present(1:2))
!$omp end target
end
