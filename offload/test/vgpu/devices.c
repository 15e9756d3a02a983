// Each device has its own memory and variables.

// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_VGPU_DEVICES=3 LIBOMPTARGET_VGPU_CHECK=1 %t \
// RUN:   | %fcheck-generic
// CHECK:      3 devices
// CHECK-NEXT: device 0 has 10
// CHECK-NEXT: device 1 has 11
// CHECK-NEXT: device 2 has 10

// RUN: %not env LIBOMPTARGET_VGPU_DEVICES=17 %t 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=COUNT
// COUNT: LIBOMPTARGET_VGPU_DEVICES='17': expected a whole number from 1 to 16
// RUN: %not env LIBOMPTARGET_VGPU_CHECK=2 %t 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=SWITCH
// SWITCH: LIBOMPTARGET_VGPU_CHECK='2': expected 0 or 1

// REQUIRES: vgpu

#include <omp.h>
#include <stdio.h>

int Value = 10;
#pragma omp declare target(Value)

int main(void) {
  printf("%d devices\n", omp_get_num_devices());
  for (int Device = 0; Device < 3; ++Device) {
#pragma omp target device(Device)
    Value += omp_get_device_num();
  }
  omp_target_memcpy(omp_get_mapped_ptr(&Value, 2),
                    omp_get_mapped_ptr(&Value, 0), sizeof(Value), 0, 0, 2, 0);
  for (int Device = 0; Device < 3; ++Device) {
#pragma omp target update from(Value) device(Device)
    printf("device %d has %d\n", Device, Value);
  }
}
