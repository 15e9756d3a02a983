// Compares results, and prints "N checks, M failed" at the end.

#ifndef OFFLOAD_TEST_REDUCTION_CHECK_H
#define OFFLOAD_TEST_REDUCTION_CHECK_H

#include <stdio.h>

static int NumChecks;
static int NumFailures;

static void check(int Holds, const char *Where, int Line, double Got,
                  double Expected) {
  ++NumChecks;
  if (Holds)
    return;
  ++NumFailures;
  printf("%s, line %d: got %.17g, expected %.17g\n", Where, Line, Got,
         Expected);
}

// The casts only serve the message, whatever is divided inside them.
// NOLINTBEGIN(bugprone-integer-division)
#define EXPECT(Got, Expected)                                                  \
  check((Got) == (Expected), __PRETTY_FUNCTION__, __LINE__, (double)(Got),     \
        (double)(Expected))
// NOLINTEND(bugprone-integer-division)

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

static int report(void) {
  printf("%d checks, %d failed\n", NumChecks, NumFailures);
  return NumFailures != 0;
}

#endif // OFFLOAD_TEST_REDUCTION_CHECK_H
