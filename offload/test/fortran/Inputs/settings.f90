module settings
  integer :: scale = 2
  real(8), allocatable :: field(:)
  !$omp declare target(scale)
contains
  elemental integer function scaled(x)
    !$omp declare target
    integer, intent(in) :: x
    scaled = scale * x
  end function

  integer function tripled(x)
    !$omp declare target
    integer :: x
    tripled = 3 * x
  end function
end module
