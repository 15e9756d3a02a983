module reductions
  implicit none
  type :: place
    integer :: value, at
  end type
  type :: vector
    real(8) :: x(3)
  end type
  interface operator(+)
    module procedure add
  end interface
  private :: add
  !$omp declare reduction(least: place: &
  !$omp   omp_out = merge(omp_in, omp_out, omp_in%value < omp_out%value)) &
  !$omp   initializer(omp_priv = place(huge(0), 0))
  !$omp declare reduction(+: vector: omp_out = omp_out + omp_in)
  !$omp declare reduction(outermost: integer, real(8), complex: &
  !$omp   omp_out = merge(omp_in, omp_out, abs(omp_in) > abs(omp_out)))
contains
  type(vector) function add(a, b)
    !$omp declare target
    type(vector), intent(in) :: a, b
    add%x = a%x + b%x
  end function
end module
