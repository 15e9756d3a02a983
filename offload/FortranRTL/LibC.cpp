//===- LibC.cpp - What Flang's runtime needs of C's library ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// DeviceRTL has the functions for memory and strings.
//
//===----------------------------------------------------------------------===//

#ifdef __NVPTX__
#define VENDOR_DOUBLE(Name) __nv_##Name
#define VENDOR_FLOAT(Name) __nv_##Name##f
#else
#define VENDOR_DOUBLE(Name) __ocml_##Name##_f64
#define VENDOR_FLOAT(Name) __ocml_##Name##_f32
#endif

extern "C" {

int VENDOR_DOUBLE(ilogb)(double);
int VENDOR_FLOAT(ilogb)(float);
double VENDOR_DOUBLE(ldexp)(double, int);
double VENDOR_DOUBLE(nextafter)(double, double);
float VENDOR_FLOAT(nextafter)(float, float);

int ilogb(double X) noexcept { return VENDOR_DOUBLE(ilogb)(X); }
int ilogbf(float X) noexcept { return VENDOR_FLOAT(ilogb)(X); }
double ldexp(double X, int N) noexcept { return VENDOR_DOUBLE(ldexp)(X, N); }

double nextafter(double X, double Y) noexcept {
  return VENDOR_DOUBLE(nextafter)(X, Y);
}

float nextafterf(float X, float Y) noexcept {
  return VENDOR_FLOAT(nextafter)(X, Y);
}

double frexp(double X, int *Exponent) noexcept {
  *Exponent = X != 0 && __builtin_isfinite(X) ? ilogb(X) + 1 : 0;
  return ldexp(X, -*Exponent);
}

int toupper(int C) noexcept { return C >= 'a' && C <= 'z' ? C - 'a' + 'A' : C; }
}
