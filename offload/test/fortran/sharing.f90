! Scalars that no clause maps, and that threads share or have to themselves.

! RUN: %fortran %s %S/Inputs/tickets.f90 -O0
! RUN: rm -f %t.json && env LIBOMPTARGET_VGPU_STATS=%t.json %run-fortran
! RUN: %if vgpu %{ %fcheck-plain-generic %s --check-prefix=STATS < %t.json %}
! RUN: %fortran %s %S/Inputs/tickets.f90 -O2 && %run-fortran
! CHECK: done

module atomics
contains
  subroutine take(counter, ticket)
    !$omp declare target
    integer :: counter, ticket
    !$omp atomic capture
    counter = counter + 1
    ticket = counter
    !$omp end atomic
  end subroutine

  subroutine add(total, top, x)
    !$omp declare target
    real(8) :: total
    integer :: top, x
    !$omp atomic
    total = total + x
    !$omp atomic
    top = max(top, x)
  end subroutine
end module

program main
  use atomics
  implicit none
  integer, parameter :: n = 200
  integer :: i, counter, top, tickets(n), wrong
  integer, target :: aimed
  integer, pointer :: p
  real(8) :: total

  ! Each iteration must get a ticket of its own.
  counter = 0
  !$omp target parallel do
  do i = 1, n
    call take(counter, tickets(i))
  end do
  call check_tickets('threads, through a procedure')

  !$omp target teams distribute parallel do num_teams(2)
  do i = 1, n
    call take_elsewhere(counter, tickets(i))
  end do
  call check_tickets('teams, through another unit')

  !$omp target teams distribute num_teams(2)
  do i = 1, n
    !$omp atomic capture
    counter = counter + 1
    tickets(i) = counter
    !$omp end atomic
  end do
  call check_tickets('teams, atomically')

  !$omp target teams distribute parallel do num_teams(2)
  do i = 1, n
    !$omp critical
    counter = counter + 1
    tickets(i) = counter
    !$omp end critical
  end do
  call check_tickets('teams, in a critical region')

  !$omp target teams private(counter) num_teams(1)
  counter = 0
  !$omp parallel do
  do i = 1, n
    call take(counter, tickets(i))
  end do
  !$omp end target teams
  call check_tickets('private to the team')
  call check(counter == 0, 'the original keeps its value')

  aimed = 0
  wrong = 0
  !$omp target parallel private(p) reduction(+: wrong) num_threads(2)
  p => aimed
  !$omp single
  p = 7
  !$omp end single
  if (aimed /= 7) wrong = wrong + 1
  !$omp end target parallel
  call check(wrong == 0, 'through a pointer')

  p => null()
  !$omp target map(tofrom: p, wrong)
  if (associated(p)) wrong = 1
  !$omp end target
  call check(wrong == 0, 'a pointer without a target')

  call on_the_stack()

  total = 0
  top = 0
  !$omp target teams distribute parallel do reduction(+: total) map(top)
  do i = 1, n
    call add(total, top, i)
  end do
  call check(total == n * (n + 1) / 2 .and. top == n, 'a reduction and a map')
  print '(a)', 'done'
contains
  ! A GPU cannot do an atomic operation on a thread's stack.
  ! STATS: on_the_stack_l{{.*}}"atomics":0,
  subroutine on_the_stack()
    integer :: i, j, own(3), ticket, top
    real(8) :: total
    !$omp target teams distribute parallel do private(own, ticket, total, top)
    do i = 1, n
      own = 0
      total = 0
      top = 0
      do j = 1, 3
        call take(own(mod(i, 3) + 1), ticket)
        call add(total, top, i * j)
      end do
      tickets(i) = ticket + sum(own) + nint(total) + top
    end do
    call check(all(tickets == [(6 + 9 * i, i = 1, n)]), 'private variables')
  end subroutine

  subroutine check_tickets(what)
    character(*) :: what
    integer :: k
    call check(all([(any(tickets == k), k = 1, n)]), what)
    tickets = 0
  end subroutine
  include 'Inputs/check.inc'
end program
