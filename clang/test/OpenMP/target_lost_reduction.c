// RUN: %clang_cc1 -fopenmp -fopenmp-targets=nvptx64 -fsyntax-only -verify %s
// RUN: %clang_cc1 -fopenmp -fopenmp-targets=nvptx64 -fsyntax-only -verify=off -Wno-openmp-mapping %s
// off-no-diagnostics

int lost(int N) {
  int Sum = 0;
#pragma omp target
  // expected-warning@+1 {{the result of this reduction is lost, since 'Sum' is firstprivate on the enclosing 'target' construct; add 'map(tofrom: Sum)' there}}
#pragma omp teams distribute parallel for reduction(+ : Sum)
  for (int I = 0; I < N; ++I)
    Sum += I;
  return Sum;
}

int kept(int N) {
  int Mapped = 0, Used = 0, Out = 0;
#pragma omp target map(Mapped, Out)
  {
#pragma omp parallel for reduction(+ : Mapped, Used)
    for (int I = 0; I < N; ++I)
      Used += ++Mapped;
    Out = Used;
  }
  return Out;
}
