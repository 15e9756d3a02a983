// The compiler finds libomp and DeviceRTL's bitcode in its own library folder,
// also when it is run from the build tree.
// REQUIRES: x86_64-pc-linux-gnu

// RUN: %clang -print-resource-dir | xargs -I@ ls @/../.. | %fcheck-generic
// CHECK-DAG: {{^}}libomp.so
// CHECK-DAG: {{^}}libomptarget-amdgpu{{.*}}.bc
// CHECK-DAG: {{^}}libomptarget-nvptx{{.*}}.bc
