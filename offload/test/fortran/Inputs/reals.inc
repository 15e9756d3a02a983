! Every operator on real and complex numbers of kind k, at once.
real(k) :: s, p, hi, lo
complex(k) :: cs, cp
integer :: i
s = 0.5; p = 3; hi = -1000; lo = 1000; cs = (1, 1); cp = (2, 0)
!$omp target teams distribute parallel do num_teams(3) reduction(+: s, cs) &
!$omp reduction(*: p, cp) reduction(max: hi) reduction(min: lo)
do i = 1, 700
  s = s + i
  cs = cs + cmplx(1, -i, k)
  if (mod(i, 200) == 0) then
    p = p * 0.5
    cp = cp * (0, 1)
  end if
  hi = max(hi, real(-i, k))
  lo = min(lo, real(i, k))
end do
call check(s == 245350.5 .and. p == 0.375, 'real + *')
call check(hi == -1 .and. lo == 1, 'real max min')
call check(cs == (701, -245349) .and. cp == (0, -2), 'complex + *')
