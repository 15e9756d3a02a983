// Accesses to memory that the device does not have.

// RUN: %libomptarget-compileopt-generic -g
// RUN: %not %t p 2>&1 | %fcheck-generic --check-prefix=PAST
// RUN: %not %t b 2>&1 | %fcheck-generic --check-prefix=BEFORE
// RUN: %not %t u 2>&1 | %fcheck-generic --check-prefix=UNMAPPED
// RUN: %not %t v 2>&1 | %fcheck-generic --check-prefix=VARIABLE
// RUN: %not --crash %t h 2>&1 | %fcheck-generic --check-prefix=HOST
// RUN: %not --crash %t n 2>&1 | %fcheck-generic --check-prefix=NULL
// RUN: %t -

// With unified memory, the host's pointers are good.
// RUN: %libomptarget-compileopt-generic -DUNIFIED && %t h

#include <stddef.h>

#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif

int Table[10];
#pragma omp declare target(Table)

static int Host[100];

static void set(int *Pointer, int Index) {
#pragma omp target is_device_ptr(Pointer)
  Pointer[Index] = 1;
}

// PAST:      invalid access in kernel set (line
// PAST-NEXT: write of 4 bytes by team 0, thread 0 at {{.*}}bounds.c:[[#@LINE-4]]
// PAST-NEXT: the address is at offset 40 of 40 bytes that are mapped
// BEFORE:    the address is at offset -4 of 40 bytes that are mapped
// UNMAPPED:  the address is at offset 0 of 40 bytes that have been unmapped
// VARIABLE:  the address is at offset 40 of the variable 'Table' of 40 bytes
// HOST:      is not device memory: it may be a host pointer that was never mapped
// NULL:      the pointer is null

int main(int Count, char **Arguments) {
  const char Case = Arguments[Count - 1][0];
  int *Section = &Host[20], *Device = NULL;
#pragma omp target data map(Section[0 : 10]) use_device_ptr(Section)
  {
    Device = Section;
    set(Device, Case == 'b' ? -1 : 0);
    set(Device, Case == 'p' ? 10 : 9);
  }
  if (Case == 'u')
    set(Device, 0);
  if (Case == 'h')
    set(Host, 0);
  if (Case == 'n')
    set(NULL, 0);
#pragma omp target
  Table[Case == 'v' ? 10 : 9] = 1;
}
