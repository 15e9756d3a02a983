// The device's math library agrees with the host's.

// RUN: %offload-cc -fopenmp-target-jit -O2 %s -o %t -lm && %t | %fcheck-generic
// RUN: env LIBOMPTARGET_VGPU_PTX=1 %t | %fcheck-generic
// Without CUDA there is no libdevice.
// RUN: %offload-cc -fopenmp-target-jit --cuda-path=%S %s -o %t -lm
// RUN: %t | %fcheck-generic
// RUN: env LIBOMPTARGET_VGPU_PTX=1 %t | %fcheck-generic
// REQUIRES: vgpu
// CHECK: 0 of 336 differ

#include <math.h>
#include <stdio.h>

enum { NumInputs = 7, NumFunctions = 24 };

#define BOTH(Name, ...)                                                        \
  *Out++ = Name((double)__VA_ARGS__);                                          \
  *Out++ = Name##f(__VA_ARGS__)

static void evaluate(float X, double *Out) {
  const float Small = X / (1 + fabsf(X)), Positive = fabsf(X);
  BOTH(sin, X);
  BOTH(cos, X);
  BOTH(tan, X);
  BOTH(asin, Small);
  BOTH(atan2, X, 3);
  BOTH(tanh, X);
  BOTH(exp, 20 * Small);
  BOTH(expm1, Small);
  BOTH(log, Positive);
  BOTH(log10, Positive);
  BOTH(log1p, Positive);
  BOTH(pow, Positive, 0.3F);
  BOTH(sqrt, Positive);
  BOTH(cbrt, X);
  BOTH(hypot, X, 2);
  BOTH(erf, X);
  BOTH(tgamma, 5 + Small);
  BOTH(fmod, X, 0.75F);
  BOTH(round, X);
  BOTH(rint, X);
  BOTH(floor, X);
  BOTH(fmax, X, 1);
  BOTH(ldexp, X, -3);
  BOTH(ilogb, X);
}

int main(void) {
  const float Inputs[NumInputs] = {1e-5F, 0.5F, -2.5F, 7, -123.4F, 3e9F, 1e30F};
  double Device[NumInputs][2 * NumFunctions], Host[2 * NumFunctions];
#pragma omp target teams distribute parallel for map(from : Device)
  for (int I = 0; I < NumInputs; ++I)
    evaluate(Inputs[I], Device[I]);

  int Wrong = 0;
  for (int I = 0; I < NumInputs; ++I) {
    evaluate(Inputs[I], Host);
    for (int F = 0; F < 2 * NumFunctions; ++F) {
      if (fabs(Device[I][F] - Host[F]) <=
          fabs(Host[F]) * (F % 2 ? 2e-6 : 4e-15))
        continue;
      printf("function %d of %g: %a, not %a\n", F, Inputs[I], Device[I][F],
             Host[F]);
      ++Wrong;
    }
  }
  printf("%d of %d differ\n", Wrong, 2 * NumInputs * NumFunctions);
}
