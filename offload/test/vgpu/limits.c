// A kernel that goes past a limit of the machine gets a message.

// RUN: %libomptarget-compileopt-generic
// RUN: %not --crash %t s 2>&1 | %fcheck-generic --check-prefix=STACK
// RUN: %not --crash %t t 2>&1 | %fcheck-generic --check-prefix=THREADS
// RUN: %not --crash %t m 2>&1 | %fcheck-generic --check-prefix=MEMORY
// RUN: %not --crash %t f 2>&1 | %fcheck-generic --check-prefix=FAULT
// RUN: %not --crash %t d 2>&1 | %fcheck-generic --check-prefix=DIVISION
// RUN: %t -

// RUN: echo "" > %t.ll
// RUN: %not --crash env LIBOMPTARGET_JIT_REPLACEMENT_MODULE=%t.ll %t - 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=MISSING
// MISSING: Cannot launch kernel __omp_offloading_{{.*}}, which did not load

// REQUIRES: vgpu

// NOLINTNEXTLINE(misc-no-recursion)
static int descend(int Depth) {
  volatile int Frame[100] = {Depth};
  return Depth ? descend(Depth - 1) + Frame[0] : 0;
}

int main(int Count, char **Arguments) {
  const char Case = Arguments[Count - 1][0];
  int X = 1;
  // STACK: team 0, thread 0: stack overflow: a thread has 480 KiB
#pragma omp target map(X)
  X = descend(Case == 's' ? 100000 : 100);

  // THREADS: impossible launch: 2000 x 1 x 1 threads; the limit is 1024 in all
  // MEMORY: impossible launch: 1000000 bytes of dynamic shared memory
  const int Threads = Case == 't' ? 2000 : 1;
  const int Bytes = Case == 'm' ? 1000000 : 0;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(Threads)          \
    ompx_dyn_cgroup_mem(Bytes) map(X)
  X = 0;

  // FAULT: team 0, thread 0: memory fault at address 0x0
  // DIVISION: team 0, thread 0: integer division by zero
  int *Null = 0;
#pragma omp target map(X) is_device_ptr(Null)
  X = Case == 'f' ? *Null : Count / (X + (Case != 'd'));
}
