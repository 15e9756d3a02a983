// Random nests, clauses and items, each checked against its serial result. See
// Inputs/generator/generate.py.

// DEFINE: %{generate} = python3 -B %S/Inputs/generator/generate.py c --count 20
// RUN: %{generate} --seed 1 > %t.c
// RUN: %libomptarget-compile-generic %t.c -O2 -latomic && %t | %fcheck-generic
// RUN: %{generate} --seed 2 > %t.c
// RUN: %libomptarget-compile-generic %t.c -O0 -latomic && %t | %fcheck-generic
// REQUIRES: gpu
// CHECK: 20 kernels, 0 failed
