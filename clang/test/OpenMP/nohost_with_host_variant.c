// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux -verify -emit-llvm %s -o - | FileCheck %s
// expected-no-diagnostics

void onHost(void);
#pragma omp declare variant(onHost) match(device = {kind(host)})
void onDevice(void) {}
#pragma omp declare target to(onDevice) device_type(nohost)

// CHECK: call void @onHost()
void caller(void) { onDevice(); }
