! A spelling for which the parse tree has no node gets one error, with advice.

! RUN: not %flang_fc1 -fsyntax-only -fopenmp %s 2>&1 | FileCheck %s --implicit-check-not='{{[0-9]: error:}}'
! CHECK: error: Could not parse

! CHECK: :[[#@LINE+1]]:{{.*}} error: METADIRECTIVE is not supported; {{.+}}
!$omp metadirective when(device={kind(gpu)}: teams) otherwise(parallel)
! CHECK: :[[#@LINE+1]]:{{.*}} error: DECLARE VARIANT is not supported; {{.+}}
!$omp declare variant(fast) match(device={kind(nohost)})
! CHECK: :[[#@LINE+1]]:{{.*}} error: DECLARE MAPPER is not supported; {{.+}}
!$omp DECLARE MAPPER(t :: x) map(x%a)
! CHECK: :[[#@LINE+1]]:{{.*}} error: The MAPPER modifier is not supported; {{.+}}
!$omp target update to(mapper(m): x)
! CHECK: :[[#@LINE+1]]:{{.*}} error: The ITERATOR modifier is not supported; {{.+}}
!$omp target update to(iterator(i = 1:9): a(i))
! CHECK: :[[#@LINE+1]]:{{.*}} error: DEPOBJ is not supported; {{.+}}
!$omp depobj(d) depend(in: x)
! CHECK: :[[#@LINE+1]]:{{.*}} error: ATOMIC COMPARE is not supported; {{.+}}
!$omp atomic compare capture
! CHECK: :[[#@LINE+1]]:{{.*}} error: SCAN is not supported; {{.+}}
!$omp scan inclusive(x)
! CHECK: :[[#@LINE+1]]:{{.*}} error: USES_ALLOCATORS with traits is not supported; {{.+}}
!$omp target uses_allocators(mine(traits))
! CHECK: :[[#@LINE+1]]:{{.*}} error: This form of INITIALIZER is not supported; {{.+}}
!$omp declare reduction(r: t: f(omp_out, omp_in)) initializer(g(omp_priv))
! CHECK: :[[#@LINE+1]]:{{.*}} error: LASTPRIVATE(CONDITIONAL:) is not supported; {{.+}}
!$omp do lastprivate(conditional: x)
! CHECK: :[[#@LINE+1]]:{{.*}} error: INTEROP is not supported; {{.+}}
!$omp interop init(targetsync: o)
! CHECK: :[[#@LINE+1]]:{{.*}} error: SCOPE is not supported; {{.+}}
!$omp scope private(x)
! CHECK: :[[#@LINE+1]]:{{.*}} error: This directive is not supported; {{.+}}
!$omp nothing

! These only have such names.
!$omp target update to(mapper(1:2), iterator(1))
end
