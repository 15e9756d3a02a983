// The dispatch construct picks the variant, and gives it device pointers.

// RUN: %libomptarget-compilexx-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <omp.h>

static int *Passed;
static int Device;

static int variant(int *Data) {
  Passed = Data;
  Device = omp_get_default_device();
  return 2;
}

#pragma omp declare variant(variant) match(construct = {dispatch})             \
    adjust_args(need_device_ptr : Data)
static int base(int *Data) { return 1; }

template <typename T> static T choose(bool NoVariants, bool NoContext) {
  T Result = 0;
#pragma omp dispatch novariants(NoVariants) nocontext(NoContext)
  Result = base(nullptr);
  return Result;
}

int main() {
  EXPECT(base(nullptr), 1);
  EXPECT(choose<int>(false, false), 2);
  EXPECT(choose<int>(true, false), 1);
  EXPECT(choose<int>(false, true), 1);

  int Array[2] = {}, *Data = Array, Ready = 0;
#pragma omp target enter data map(to : Array)
#pragma omp target nowait depend(out : Ready) map(from : Ready)
  Ready = 1;
#pragma omp dispatch depend(in : Ready)
  base(Data + 1);
  EXPECT(Ready, 1);
  EXPECT(Passed == omp_get_mapped_ptr(Data + 1, Device), true);
#pragma omp dispatch is_device_ptr(Data) device(omp_get_initial_device()) nowait
  base(Data);
  EXPECT(Passed == Data, true);
  EXPECT(Device, omp_get_initial_device());
  EXPECT(omp_get_default_device(), 0);
  return report();
}
