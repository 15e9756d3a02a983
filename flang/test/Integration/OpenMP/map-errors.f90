! What cannot be mapped right is an error that names the variable.

! DEFINE: %{compile} = not %flang_fc1 -emit-llvm -o - -fopenmp -fopenmp-is-target-device -module-dir %t
! RUN: split-file --leading-lines %s %t
! RUN: %{compile} %t/host.f90 2>&1 | FileCheck %t/host.f90
! RUN: %{compile} %t/none.f90 2>&1 | FileCheck %t/none.f90
! RUN: %{compile} %t/vector.f90 2>&1 | FileCheck %t/vector.f90
! RUN: %{compile} %t/unlimited.f90 2>&1 | FileCheck %t/unlimited.f90
! RUN: %{compile} %t/procedure.f90 2>&1 | FileCheck %t/procedure.f90
! RUN: %{compile} %t/internal.f90 2>&1 | FileCheck %t/internal.f90

!--- host.f90
module host_data
  integer :: limit = 3, unused
  type object
    procedure(get_limit), pointer, nopass :: callback
  contains
    procedure, nopass :: get_limit
  end type
contains
  integer function get_limit()
    !$omp declare target
    integer, save :: own = 1
    common /state/ first, second
    ! CHECK-DAG: error: {{.*}}:[[#@LINE+1]]:{{.*}} 'limit' is used in device code, and is not DECLARE TARGET
    get_limit = limit + own
    ! CHECK-DAG: error: {{.*}}:[[#@LINE+1]]:{{.*}} 'second' is used in device code
    second = 1
  end function

  subroutine launch(this, k)
    class(object) :: this
    !$omp target map(k)
    ! CHECK-DAG: error: {{.*}}:[[#@LINE+1]]:{{.*}} cannot call a type-bound procedure of 'this'
    k = this%get_limit()
    ! CHECK-DAG: error: {{.*}}:[[#@LINE+1]]:{{.*}} cannot use a procedure pointer in 'this'
    k = this%callback()
    !$omp end target
  end subroutine
end module
! CHECK-NOT: is used in device code

!--- none.f90
! CHECK: error: {{.*}}:[[#@LINE+1]]:{{.*}} DEFAULTMAP(NONE) requires a clause for 'n'
!$omp target defaultmap(none) map(k)
k = n
!$omp end target
end

!--- vector.f90
real :: a(9)
! CHECK: error: {{.*}}:[[#@LINE+1]]:{{.*}} 'a{{.*}}' has a vector subscript
!$omp target update to(a([1, 5]))
end

!--- unlimited.f90
class(*), allocatable :: anything
! CHECK: error: {{.*}}:[[#@LINE+1]]:{{.*}} 'anything' is CLASS(*)
!$omp target enter data map(to: anything)
end

!--- procedure.f90
subroutine apply(f)
  external f
  ! CHECK: error: {{.*}}:[[#@LINE+1]]:{{.*}} 'f' is a procedure of the host
  !$omp target
  call f()
  !$omp end target
end

!--- internal.f90
!$omp target
! CHECK: error: {{.*}}:[[#@LINE+1]]:{{.*}} 'bump' uses variables of its host
call bump()
!$omp end target
print *, k
contains
  subroutine bump()
    k = k + 1
  end subroutine
end
