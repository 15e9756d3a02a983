! The checker names Fortran's procedures and arrays as the source does.

! REQUIRES: vgpu
! RUN: %fortran -g %s
! RUN: %not %t 2>&1 | %fcheck-generic

module tally
contains
  subroutine bump(n)
    !$omp declare target
    integer :: n
    n = n + 1
  end subroutine

  subroutine count_up(bins)
    integer :: bins(4), i
    ! CHECK:      data race in kernel tally::count_up (line [[#@LINE+5]])
    ! CHECK:        #0 tally::bump {{.*}}checker_report.f90:[[#@LINE-6]]
    ! CHECK-NEXT:   #1 tally::count_up {{.*}}checker_report.f90:[[#@LINE+5]]
    ! CHECK:      offset 4 of 16 bytes that are mapped or allocated for 'bins'
    ! CHECK-NEXT: the checker found 1 error
    !$omp target teams distribute parallel do map(bins)
    do i = 1, 100
      call bump(bins(2))
    end do
  end subroutine
end module

program main
  use tally
  integer :: bins(4) = 0
  call count_up(bins)
end program
