// A library that is closed and opened again starts with new device variables.

// RUN: %libomptarget-compilexx-generic -DLIBRARY -fPIC -shared -o %t.so
// RUN: %libomptarget-compilexx-generic -ldl
// RUN: %t %t.so | %fcheck-generic
// CHECK: 6 checks, 0 failed

#ifdef LIBRARY
#pragma omp declare target
int Factor = 1;
int Calls = 0;
#pragma omp end declare target

extern "C" int scale(int By) {
  int Result = 0;
  Factor = By;
#pragma omp target update to(Factor)
#pragma omp target map(from : Result)
  Result = 10 * Factor + Calls++;
  return Result;
}
#else
#include "../reduction/Inputs/check.h"

#include <dlfcn.h>

int main(int, char **Argv) {
  for (int By = 2; By < 5; ++By) {
    void *Library = dlopen(Argv[1], RTLD_NOW);
    const int Result =
        reinterpret_cast<int (*)(int)>(dlsym(Library, "scale"))(By);
    dlclose(Library);
    EXPECT(Result, 10 * By);
    int Own = 0;
#pragma omp target map(from : Own)
    Own = By;
    EXPECT(Own, By);
  }
  return report();
}
#endif
