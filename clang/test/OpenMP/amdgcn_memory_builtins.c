// These need no library.
// RUN: %clang_cc1 -fopenmp -fopenmp-is-target-device -triple amdgcn-amd-amdhsa -emit-llvm %s -o - | FileCheck %s

void *memcpy(void *, const void *, __SIZE_TYPE__);
void *memmove(void *, const void *, __SIZE_TYPE__);
void *memset(void *, int, __SIZE_TYPE__);

#pragma omp begin declare target
void use(char *A, char *B, int N) {
  // CHECK: call void @llvm.memcpy.
  memcpy(A, B, N);
  // CHECK: call void @llvm.memmove.
  memmove(A, B, N);
  // CHECK: call void @llvm.memset.
  memset(A, 0, N);
}
#pragma omp end declare target
