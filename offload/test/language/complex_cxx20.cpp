// <complex> compiles as C++20, where more of it is constexpr.

// RUN: %libomptarget-compileoptxx-generic -std=c++20
// RUN: %libomptarget-run-generic | %fcheck-generic
// REQUIRES: gpu
// CHECK: 15 -20 25

#include <complex>
#include <cstdio>

int main(int Argc, char **) {
  std::complex<double> Z(3 * Argc, 4);
  double Norm = 0;
#pragma omp target map(Z, Norm)
  {
    Norm = (Z * std::conj(Z)).real();
    Z = std::conj(Z) * 5.0;
  }
  printf("%g %g %g\n", Z.real(), Z.imag(), Norm);
}
