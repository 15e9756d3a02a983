! Fixed form, labelled loops and any letter case, with debug information.

! RUN: %fortran %s -O2 -g && %run-fortran
! CHECK: done

      PROGRAM MAIN
      DOUBLE PRECISION A(20, 30), S
      INCLUDE 'omp_lib.h'
      COMMON /BLK/ A
      S = 0
      M = 0
      A = 2
C$OMP TARGET Teams distribute PARALLEL DO COLLAPSE(2)
c$omp& Reduction(+:s) REDUCTION(MAX:m)
      DO 10 J = 1, 30
        DO 10 I = 1, 20
          S = S + A(I, J)
          M = MAX(M, I * J)
   10 CONTINUE
      CALL CHECK(S .EQ. 1200 .AND. M .EQ. 600, 'fixed form')
      PRINT '(A)', 'done'
      CONTAINS
      INCLUDE 'Inputs/check.inc'
      END
