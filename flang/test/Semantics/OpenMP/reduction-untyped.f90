! RUN: %python %S/../test_errors.py %s %flang_fc1 -fopenmp
! A list item that has no type gets the error for that, and no other.

subroutine untyped
  implicit none
  integer :: i
  !ERROR: No explicit type declared for 'total'
  !$omp parallel do reduction(+: total)
  do i = 1, 10
  end do
end subroutine
