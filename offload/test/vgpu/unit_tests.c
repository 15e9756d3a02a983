// The checker's unit tests, from offload/plugins-nextgen/vgpu/unittests.

// RUN: %vgpu-unittests --gtest_brief=1 | %fcheck-generic
// REQUIRES: vgpu-unittests
// CHECK: [  PASSED  ] {{[1-9][0-9]*}} tests.
