! Every operator on integers of kind k, at once.
integer(k) :: s, p, hi, lo, all, any, odd, want(7), v
integer :: i
s = 5; p = 3; hi = -100; lo = 100; all = -1; any = 0; odd = 1
want = [s, p, hi, lo, all, any, odd]
!$omp target teams distribute parallel do private(v) num_teams(3) &
!$omp reduction(+: s) reduction(*: p) reduction(max: hi) reduction(min: lo) &
!$omp reduction(iand: all) reduction(ior: any) reduction(ieor: odd)
do i = 1, 700
  v = mod(i, 7) - 3
  if (i > 690) s = s + v
  if (mod(i, 200) == 0) p = p * (-2_k)
  hi = max(hi, v - 9_k)
  lo = min(lo, v + 9_k)
  all = iand(all, ior(v, 10_k))
  any = ior(any, abs(v))
  if (i > 5) odd = ieor(odd, v)
end do
do i = 6, 700
  v = mod(i, 7) - 3
  if (i > 690) want(1) = want(1) + v
  want(7) = ieor(want(7), v)
end do
call check(s == want(1) .and. p == -24, 'integer + *')
call check(hi == -6 .and. lo == 6, 'integer max min')
call check(all == 10 .and. any == 3 .and. odd == want(7), 'iand ior ieor')
