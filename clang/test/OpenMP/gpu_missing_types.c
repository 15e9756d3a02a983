// A GPU has no floating type wider than double.

// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu -fopenmp-targets=nvptx64,amdgcn -emit-llvm-bc %s -o %t.bc
// DEFINE: %{device} = -aux-triple x86_64-unknown-linux-gnu -fopenmp -fopenmp-is-target-device \
// DEFINE:   -fopenmp-host-ir-file-path %t.bc -emit-llvm-only -verify-ignore-unexpected=note %s
// RUN: %clang_cc1 -triple nvptx64-nvidia-cuda %{device} -verify=named
// RUN: %clang_cc1 -triple amdgcn-amd-amdhsa %{device} -verify=named
// RUN: %clang_cc1 -triple nvptx64-nvidia-cuda %{device} -verify=loaded -DLOADED
// RUN: %clang_cc1 -triple amdgcn-amd-amdhsa %{device} -verify=loaded -DLOADED

long double onHost(long double X) { return X * X; }

#pragma omp begin declare target
double fromConstant(void) { return 0.5L; }

#ifdef LOADED
double load(long double *P) {
  return *P; // loaded-error {{does not support the type 'long double'}}
}
#else
void named(void) {
  long double Real;
  _Complex long double Complex;
  __float128 Quad;
  (void)Real;    // named-error {{'long double' type support}}
  (void)Complex; // named-error {{'long double' type support}}
  (void)Quad;    // named-error {{'__float128' type support}}
}
#endif
#pragma omp end declare target
