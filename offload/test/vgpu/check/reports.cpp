// What a report names, and which reports a suppressions file leaves out.

// RUN: %libomptarget-compilexx-generic -g
// RUN: %not %t 2>&1 | %fcheck-generic --implicit-check-not="virtual GPU"
// RUN: %libomptarget-compileoptxx-generic -g
// RUN: %not %t 2>&1 | %fcheck-generic --implicit-check-not="virtual GPU"

// RUN: printf 'same_value:*\r\n# Known.\r\nrace:^grid::produce$\r\n' > "%t rules"
// RUN: %not env LIBOMPTARGET_VGPU_SUPPRESSIONS="%t rules" %t 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=SOME --implicit-check-not="data race"
// SOME: the checker found 3 errors
// RUN: echo 'uninitialized:reports.cpp' >> "%t rules"
// RUN: env LIBOMPTARGET_VGPU_SUPPRESSIONS="%t rules" %t

// RUN: echo 'rase:main' >> "%t rules"
// RUN: %not env LIBOMPTARGET_VGPU_SUPPRESSIONS="%t rules" %t 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=BAD
// BAD: LIBOMPTARGET_VGPU_SUPPRESSIONS='{{.*}} rules': line 5: expected race,

#include <omp.h>

namespace grid {

[[gnu::noinline]] void store(int *To, int Value) { *To = Value; }
void produce(int *Cells) { store(Cells + 2, 1); }
int consume(const int *Cells) { return Cells[omp_get_team_num() + 1]; }

// CHECK:      virtual GPU: data race in kernel grid::exchange(int*) (line [[#@LINE+10]])
// CHECK-NEXT:   read of 4 bytes of global memory by team 1, thread 0 at {{.*}}reports.cpp:[[#@LINE-3]]
// CHECK-NEXT:     #0 grid::consume(int const*) {{.*}}reports.cpp:[[#@LINE-4]]
// CHECK-NEXT:     #1 grid::exchange(int*) (line [[#@LINE+7]]) {{.*}}reports.cpp:[[#@LINE+11]]
// CHECK-NEXT:   earlier write by team 0, thread 0 at {{.*}}reports.cpp:[[#@LINE-8]]
// CHECK-NEXT:     #0 grid::store(int*, int) {{.*}}reports.cpp:[[#@LINE-9]]
// CHECK-NEXT:     #1 grid::produce(int*) {{.*}}reports.cpp:[[#@LINE-9]]
// CHECK-NEXT:     #2 grid::exchange(int*) (line [[#@LINE+3]]) {{.*}}reports.cpp:[[#@LINE+5]]
// CHECK-NEXT:   the address is at offset 8 of 16 bytes that are mapped or allocated for 'Cells[:4]', declared at reports.cpp:[[#@LINE+1]]
void exchange(int *Cells) {
#pragma omp target teams ompx_bare num_teams(2) thread_limit(1) map(Cells[ : 4])
  if (omp_get_team_num() == 0)
    produce(Cells);
  else
    Cells[0] = consume(Cells);
}

bool Found;
#pragma omp declare target(Found)

// CHECK:      virtual GPU: data race of writes of the same value in kernel grid::search()
// CHECK:        the address is at offset 0 of the variable 'grid::Found' of 1 bytes
void search() {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < 1000; ++I)
    if (I % 300 == 7)
      Found = true;
}

} // namespace grid

static void forgetToCopy() {
  double In[64] = {}, Out[64] = {}, Sum = 0;
  // CHECK:      virtual GPU: read of uninitialized memory in kernel forgetToCopy()
  // CHECK-NEXT:   read of {{8|16}} bytes by team 0, thread {{[0-9]+}} at {{.*}}reports.cpp:[[#@LINE+4]]
  // CHECK-NEXT:   the address is at offset 0 of 512 bytes that are mapped or allocated for 'Out'
#pragma omp target teams distribute parallel for map(to : In) map(from : Out)
  for (int I = 0; I < 64; ++I)
    Out[I] += In[I];

#pragma omp target data map(alloc : In)
  {
#pragma omp target update to(In[ : 63])
    // CHECK:      virtual GPU: read of uninitialized memory
    // CHECK:        the address is at offset 504 of 512 bytes that are mapped or allocated for 'In'
#pragma omp target teams distribute parallel for
    for (int I = 0; I < 64; ++I)
      Out[I] = In[I];
  }

  // CHECK:      virtual GPU: read of uninitialized memory
  // CHECK:        the address is at offset 0 of 8 bytes that are mapped or allocated for 'Sum'
#pragma omp target map(from : Sum)
  for (const double X : In)
    Sum += X;
}

// None of these uses a value that was never written.
static void writeFirst(int N) {
  struct Padded {
    char Tag;
    double Value;
  } Items[4], Copies[4];
  struct {
    unsigned Low : 3, High : 7;
  } Bits;
  double Last;
#pragma omp target data map(alloc : Items)
  {
#pragma omp target map(from : Bits, Last)
    {
      for (int I = 0; I < N; ++I) {
        Items[I].Tag = 'a';
        Items[I].Value = I;
        if (I % 3 == 0)
          Last = I;
      }
      Bits.High = N;
    }
#pragma omp target map(from : Copies)
    for (int I = 0; I < N; ++I)
      Copies[I] = Items[I];
  }
}

// CHECK: virtual GPU: the checker found 5 errors
int main(int Argc, char **) {
  int Cells[4] = {};
  grid::exchange(Cells);
  grid::exchange(Cells);
  grid::search();
  forgetToCopy();
  writeFirst(Argc + 3);
}
