      subroutine check(holds, what)
        logical, intent(in) :: holds
        character(*), intent(in) :: what
        if (.not. holds) print '(2a)', 'FAILED: ', what
      end subroutine
