// Device functions may take the address of a constant that is not declared for
// the target.

// RUN: %libomptarget-compilexx-generic -O0 && %libomptarget-run-generic | %fcheck-generic
// RUN: %libomptarget-compileoptxx-run-and-check-generic
// CHECK: 7 3 2 4 20 98

#include <cstdio>

template <int N> struct Width {
  int Value = N;
};
template <int N> static const Width<N> WidthOf{};
template <typename T> constexpr T Three = 3;
struct Members {
  static constexpr int Inline = 2;
  static const int Outline;
};
const int Members::Outline = 4;
extern const int Table[] = {10, 20};
const char *const Names[] = {"a", "b"};

// The device does not use this, and must not be given the function.
extern int (*const HostOnly)(const char *) = puts;

template <typename T> __attribute__((noinline)) T read(const T &X) { return X; }

static void fill(int *Out, int One) {
  Out[0] = read(WidthOf<7>).Value;
  Out[1] = read(Three<int>);
  Out[2] = read(Members::Inline);
  Out[3] = read(Members::Outline);
  Out[4] = Table[One];
  Out[5] = static_cast<unsigned char>(*Names[One]);
}

int main(int Argc, char **) {
  int Out[6];
#pragma omp target map(from : Out)
  fill(Out, Argc);
  for (const int Value : Out)
    printf("%d ", Value);
}
