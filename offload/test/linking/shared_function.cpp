// Device code cannot call into another shared library, and the link says so.
// REQUIRES: vgpu

// RUN: %offload-cxx -fopenmp-target-jit -O1 %s -DLIBRARY -fPIC -shared -o %t.so
// RUN: %not %offload-cxx -fopenmp-target-jit -O1 %s %t.so -o %t 2>&1 | %fcheck-generic
// RUN: %if amdgpu %{ %not %offload-cxx -O1 %s %t.so -o %t 2>&1 | %fcheck-generic %}
// CHECK: error: device code uses 'scale(int)', which only the shared library '{{.*}}.so' defines
// CHECK-SAME: link the definition as an object or a static library

// The host may call it.
// RUN: %offload-cxx -fopenmp-target-jit -O1 %s -DON_HOST %t.so -o %t && %t

#pragma omp begin declare target
int scale(int X);
#ifdef LIBRARY
int scale(int X) { return 2 * X; }
#endif
#pragma omp end declare target

#ifndef LIBRARY
int main() {
  int X = 1;
#pragma omp target map(X)
  {
    ++X;
#ifndef ON_HOST
    X = scale(X);
#endif
  }
  return scale(X) != 4;
}
#endif
