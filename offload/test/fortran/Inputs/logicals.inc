! Every operator on logicals of kind k, with both outcomes.
logical(k) :: all(2), any(2), same(2), odd, even
integer :: i
all = .true.; any = .false.; same = .true.; odd = .false.; even = .false.
!$omp target teams distribute parallel do num_teams(3) reduction(.and.: all) &
!$omp reduction(.or.: any) reduction(.eqv.: same) reduction(.neqv.: odd, even)
do i = 1, 700
  all(1) = all(1) .and. i > 0
  all(2) = all(2) .and. i /= 345
  any(1) = any(1) .or. i == 699
  any(2) = any(2) .or. i < 0
  same(1) = same(1) .eqv. i > 2
  same(2) = same(2) .eqv. i > 3
  odd = odd .neqv. i > 201
  even = even .neqv. i > 200
end do
call check(logical(all(1) .and. .not. all(2)), '.and.')
call check(logical(any(1) .and. .not. any(2)), '.or.')
call check(logical(same(1) .and. .not. same(2)), '.eqv.')
call check(logical(odd .and. .not. even), '.neqv.')
