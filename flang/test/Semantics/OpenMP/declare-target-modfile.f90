! RUN: rm -rf %t && mkdir %t
! RUN: %flang_fc1 -fopenmp -fsyntax-only -module-dir %t %s
! RUN: FileCheck %s < %t/variables.mod

! CHECK:      integer(4)::on_device
! CHECK-NEXT: !$omp declare target(on_device)
! CHECK-NEXT: integer(4)::on_host
! CHECK-NEXT: end
module variables
  integer :: on_device, on_host
  !$omp declare target(on_device)
end module
