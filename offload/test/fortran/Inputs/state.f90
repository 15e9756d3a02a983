module state
  implicit none
  type table
    integer, allocatable :: rows(:)
  end type
  integer :: scale = 2, linked(4), first, second(2)
  integer, allocatable :: weights(:), linked_weights(:)
  type(table) :: book, linked_book
  common /shared/ first, second
  !$omp declare target(scale, weights, book, /shared/)
  !$omp declare target link(linked, linked_weights, linked_book)
contains
  integer function declared()
    !$omp declare target
    declared = scale + weights(ubound(weights, 1)) + book%rows(1) + second(2)
  end function

  integer function through_links()
    !$omp declare target
    through_links = linked(3) + linked_weights(1) + linked_book%rows(1)
  end function
end module
