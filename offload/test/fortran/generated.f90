! Random nests, clauses and items, each checked against its serial result. See
! ../reduction/Inputs/generator/generate.py.

! DEFINE: %{generate} = python3 -B %S/../reduction/Inputs/generator/generate.py fortran --count 20
! RUN: %{generate} --seed 1 > %t.f90
! RUN: %fortran %t.f90 -O2 -fopenmp-version=52 && %run-fortran
! RUN: %{generate} --seed 2 > %t.f90
! RUN: %fortran %t.f90 -O0 -fopenmp-version=52 && %run-fortran
! REQUIRES: gpu
! CHECK: 20 kernels, 0 failed
