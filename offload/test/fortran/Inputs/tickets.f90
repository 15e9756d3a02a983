! A procedure whose body its callers' unit does not see.
subroutine take_elsewhere(counter, ticket)
  !$omp declare target
  integer :: counter, ticket
  !$omp atomic capture
  counter = counter + 1
  ticket = counter
  !$omp end atomic
end subroutine
