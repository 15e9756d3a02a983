// The device's link takes the members of an archive that the host's link takes.
// REQUIRES: vgpu

// DEFINE: %{cc} = %offload-cc -fopenmp-target-jit -O1
// RUN: rm -rf %t && mkdir -p "%t/a b" && cd %t
// RUN: %{cc} -c %s -DUSED -o member.o
// RUN: %{cc} -c %s -DSPARE -o "a b/member.o"
// RUN: %{cc} -c %s -DDEVICE -o device.o
// RUN: %{cc} -c %s -o main.o
// RUN: ar qc libparts.a "a b/member.o" member.o device.o
// RUN: ar qcT thin.a "a b/member.o" member.o device.o

// Two members have the same name, and the archive is listed twice.
// RUN: %{cc} main.o libparts.a -L. -lparts -o twice
// RUN: ./twice | %fcheck-generic
// RUN: %not grep -q neverDefined twice

// RUN: %{cc} -fuse-ld=lld thin.a main.o -o lld
// RUN: ./lld | %fcheck-generic
// RUN: %not grep -q neverDefined lld

// No object has device code, and a shared library has the archive's name.
// RUN: %clang -c %s -o host.o
// RUN: %clang -shared -xc /dev/null -o libparts.so
// RUN: %{cc} host.o -L. -Wl,-Bstatic -lparts -Wl,-Bdynamic -o static
// RUN: ./static | %fcheck-generic

// An option of the linker asks for the spare member.
// RUN: %{cc} main.o libparts.a -Wl,-u,runSpare -o asked
// RUN: grep -q neverDefined asked

// CHECK: 42

#include <stdio.h>

int scale(int X);
int neverDefined(int X);
int runUsed(void);

#if defined(DEVICE)
#pragma omp begin declare target device_type(nohost)
int scale(int X) { return 2 * X; }
#pragma omp end declare target

#elif defined(USED)
#pragma omp begin declare target
int Factor = 21;
#pragma omp end declare target
#pragma omp declare variant(scale) match(device = {kind(gpu)})
int apply(int X) { return -X; }

int runUsed(void) {
  int X = 0;
#pragma omp target map(from : X)
  X = apply(Factor);
  return X;
}

#elif defined(SPARE)
#pragma omp declare variant(neverDefined) match(device = {kind(gpu)})
int applySpare(int X) { return X; }

int runSpare(int X) {
#pragma omp target map(X)
  X = applySpare(X);
  return X;
}

#else
int main(void) { printf("%d\n", runUsed()); }
#endif
