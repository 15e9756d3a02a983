// A device sees the host's long double, in the macros too.
// RUN: %clang_cc1 -fopenmp -fopenmp-is-target-device -triple nvptx64 -aux-triple x86_64-unknown-linux -fsyntax-only -verify %s
// RUN: %clang_cc1 -fopenmp -fopenmp-is-target-device -triple amdgcn-amd-amdhsa -aux-triple x86_64-unknown-linux -fsyntax-only -verify %s
// expected-no-diagnostics

static_assert(__LDBL_MANT_DIG__ == 64, "");
static_assert(__SIZEOF_LONG_DOUBLE__ == sizeof(long double), "");

inline long double halveOnHost(long double X) { return X / 2; }
