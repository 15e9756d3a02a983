! Globals, in kernels and in the procedures that they call, across files.

! RUN: %fortran %S/Inputs/state.f90 %s -O1 && %run-fortran
! CHECK: done

integer function elsewhere()
  use state
  !$omp declare target
  elsewhere = scale + first + linked(3)
end function

program main
  use state
  implicit none
  integer, external :: elsewhere
  integer :: s, own, a(4), k
  integer :: pair(2), shifted(2)
  common /undeclared/ a, k
  equivalence (pair(2), shifted)
  !$omp declare target(own)

  allocate (weights(0:2), source=10)
  book%rows = [100]
  scale = 3
  first = 5
  second = 1000
  !$omp target enter data map(to: weights, book)
  !$omp target update to(scale, first, second)
  weights = 0
  first = 0
  !$omp target map(from: s)
  weights(2) = weights(2) + first
  s = declared()
  !$omp end target
  !$omp target exit data map(from: weights)
  call check(s == 1118 .and. weights(2) == 15, 'declare target')

  linked = 1
  linked_weights = [20]
  linked_book%rows = [300]
  !$omp target enter data map(to: linked_weights)
  linked_weights = 0
  !$omp target map(from: s) map(to: linked(2:3)) map(linked_book)
  s = through_links() + elsewhere()
  linked_book%rows(1) = linked_weights(1)
  !$omp end target
  !$omp target exit data map(delete: linked_weights)
  call check(s == 321 + 9 .and. linked_book%rows(1) == 20, 'link')

  !$omp target enter data map(alloc: /undeclared/)
  a = 1
  k = 3
  own = 4
  !$omp target update to(own, /undeclared/)
  a = 0
  own = 0
  !$omp target map(from: s) map(to: k)
  s = k * a(4) + own
  !$omp end target
  call check(s == 7, 'a common block, and a variable of the program')
  !$omp target map(from: s) map(/undeclared/)
  s = a(1)
  !$omp end target
  call check(s == 1, 'a map of a common block')
  pair = [1, 2]
  !$omp target
  shifted(2) = pair(1) + shifted(1)
  pair(2) = 5
  !$omp end target
  call check(all(shifted == [5, 3]), 'equivalence')
  call count(s)
  call count(s)
  call check(s == 2 + 20, 'saved variables')
  print '(a)', 'done'
contains
  include 'Inputs/check.inc'
end program

subroutine count(s)
  integer :: s
  integer, save :: calls = 0
  !$omp declare target(calls)
  block
    integer, save :: tens = 0
    !$omp declare target(tens)
    !$omp target
    calls = calls + 1
    tens = tens + 10
    !$omp end target
    !$omp target update from(calls, tens)
    s = calls + tens
  end block
end subroutine
