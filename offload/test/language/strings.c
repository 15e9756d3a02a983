// The C library's string functions give the host's results on the device.

// RUN: %libomptarget-compile-run-and-check-generic
// REQUIRES: gpu
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <string.h>

enum { Count = 16 };

static long offset(const void *Found, const char *Text) {
  return Found ? (const char *)Found - Text : -1;
}

static int sign(int Number) { return (Number > 0) - (Number < 0); }

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.*)
static void examine(const char *Text, const char *Part, long *Out) {
  char Copy[40] = "#########";
  *Out++ = (long)strlen(Text);
  *Out++ = (long)strnlen(Text, 3);
  *Out++ = sign(strcmp(Text, Part));
  *Out++ = sign(strncmp(Text, Part, 2));
  *Out++ = offset(strchr(Text, Part[0]), Text);
  *Out++ = offset(strrchr(Text, Part[0]), Text);
  *Out++ = offset(memchr(Text, Part[0], strlen(Text) + 1), Text);
  *Out++ = offset(strstr(Text, Part), Text);
  *Out++ = offset(strpbrk(Text, Part), Text);
  *Out++ = (long)strspn(Text, Part);
  *Out++ = (long)strcspn(Text, Part);
  *Out++ = (unsigned char)strncpy(Copy, Part, 4)[3];
  *Out++ = (unsigned char)Copy[4];
  *Out++ = sign(strcmp(strcpy(Copy, Text), Text));
  *Out++ = (long)strlen(strcat(Copy, Part));
  *Out++ = (long)strlen(strncat(Copy, Text, 2));
}
// NOLINTEND(clang-analyzer-security.insecureAPI.*)

int main(void) {
  const char Words[5][8] = {"", "an", "banana", "ban", "\xe9t"};
  long Got[5][5][Count], Expected[Count];
#pragma omp target parallel for collapse(2) map(from : Got)
  for (int I = 0; I < 5; ++I)
    for (int J = 0; J < 5; ++J)
      examine(Words[I], Words[J], Got[I][J]);
  for (int I = 0; I < 25; ++I) {
    examine(Words[I / 5], Words[I % 5], Expected);
    for (int K = 0; K < Count; ++K)
      EXPECT(Got[I / 5][I % 5][K], Expected[K]);
  }
  return report();
}
