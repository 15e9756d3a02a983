// What cannot go on ends the program, with a message.

// RUN: %libomptarget-compileopt-generic -g
// RUN: %not --crash env LIBOMPTARGET_VGPU_PTX=0 %t a 2>&1 | %fcheck-generic --check-prefix=ASSEMBLY
// RUN: %if nvidiagpu %{ \
// RUN:   %not --crash env LIBOMPTARGET_VGPU_PTX=1 %t a 2>&1 | %fcheck-generic --check-prefix=PTX %}
// RUN: %not --crash %t i 2>&1 | %fcheck-generic --check-prefix=INTRINSIC
// RUN: %not --crash %t f 2>&1 | %fcheck-generic --check-prefix=FUNCTION
// RUN: %not --crash %t v 2>&1 | %fcheck-generic --check-prefix=VARIABLE
// RUN: %not --crash %t t 2>&1 | %fcheck-generic --check-prefix=TRAP
// RUN: %not --crash %t s 2>&1 | %fcheck-generic --check-prefix=SPIN
// RUN: %if nvidiagpu %{ \
// RUN:   %not --crash %t b 2>&1 | %fcheck-generic --check-prefix=BARRIER %}
// Code that no thread gets to does no harm.
// RUN: %t -
// REQUIRES: vgpu

#include <omp.h>

int definedOnHost(void);
extern int DefinedNowhere;

static void runOn(char Case) {
#if defined(__NVPTX__) || defined(__AMDGCN__)
  // PTX: failures.c:[[#@LINE+3]]: the virtual GPU does not know the PTX instruction 'mystery'
  // ASSEMBLY: failures.c:[[#@LINE+2]]: the virtual GPU does not know the inline assembly 'mystery;'
  if (Case == 'a')
    __asm__ volatile("mystery;");
  // FUNCTION: 'definedOnHost' is not defined in the device code
  if (Case == 'f')
    definedOnHost();
  // VARIABLE: 'DefinedNowhere' is not defined in the device code
  if (Case == 'v')
    ++DefinedNowhere;
  // TRAP: virtual GPU: kernel {{.*}} (line {{[0-9]+}}): team 0, thread 35: {{.*}}trap
  if (Case == 't' && omp_get_thread_num() == 35)
    __builtin_trap();
#endif
  // INTRINSIC: the virtual GPU does not know the intrinsic 'llvm.{{nvvm.read.ptx.sreg.pm0|amdgcn.s.dcache.inv}}'
#if defined(__NVPTX__)
  if (Case == 'i')
    __nvvm_read_ptx_sreg_pm0();
  // BARRIER:      deadlock: no thread can go on
  // BARRIER-NEXT: team 0, threads 0-31: at barrier 1
  // BARRIER-NEXT: team 0, threads 32-63: at barrier 2
  if (Case == 'b')
    __nvvm_barrier_sync(1 + omp_get_thread_num() / 32);
#elif defined(__AMDGCN__)
  if (Case == 'i')
    __builtin_amdgcn_s_dcache_inv();
#endif
}

// SPIN:      deadlock: threads keep polling memory that stays the same
// SPIN-NEXT: team 0, threads 0-0: polling
// SPIN-NEXT: team 1, threads 0-0: polling
// SPIN:      92 teams cannot start until one of these ends
static void waitForLastTeam(void) {
  int Flag = 0;
#pragma omp target teams distribute parallel for num_teams(100)                \
    thread_limit(1) map(Flag)
  for (int Team = 0; Team < 100; ++Team) {
    for (int Seen = Team == 99; !Seen;) {
#pragma omp atomic read
      Seen = Flag;
    }
#pragma omp atomic write
    Flag = 1;
  }
}

int main(int Count, char **Arguments) {
  const char Case = Arguments[Count - 1][0];
  if (Case == 's')
    waitForLastTeam();
#pragma omp target parallel num_threads(64)
  runOn(Case);
}
