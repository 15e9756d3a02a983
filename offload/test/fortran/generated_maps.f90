! Random nested types and sequences of maps. See Inputs/maps.py.

! RUN: python3 -B %S/Inputs/maps.py --seed 1 > %t.f90
! RUN: %fortran %t.f90 -O0 && %run-fortran
! CHECK: done
