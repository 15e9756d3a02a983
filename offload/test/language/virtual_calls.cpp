// Virtual calls on objects that the host made, and calls through its pointers.

// RUN: %clangxx-generic -O2 -DSECOND -c %s -o %t.o
// RUN: %libomptarget-compilexx-generic %t.o
// RUN: %libomptarget-run-generic | %fcheck-generic
// RUN: %not --crash %t missing 2>&1 | %fcheck-generic -check-prefix=MISSING
// REQUIRES: vgpu
// CHECK: 7 checks, 0 failed
// MISSING: a virtual function of a mapped object is not on the device

#include <cstdio>

struct Shape {
  virtual int area() const = 0;
  virtual void print() const { fflush(stdout); }
};

Shape *makeElsewhere(bool IsForDevice);

#ifdef SECOND
struct Triangle : Shape {
#pragma omp declare target
  int area() const override;
#pragma omp end declare target
};
int Triangle::area() const { return 3; }

struct Circle : Triangle {
  int area() const override { return fflush(stdout); }
#pragma omp declare target
  virtual int radius();
#pragma omp end declare target
};
int Circle::radius() { return 1; }

Shape *makeElsewhere(bool IsForDevice) {
  static Triangle OnBoth;
  static Circle OnHost;
  if (IsForDevice)
    return &OnBoth;
  return &OnHost;
}
#else
#include "../reduction/Inputs/check.h"

namespace {
struct Counted {
  int *Destroyed = nullptr;
  virtual ~Counted() = default;
};

struct Named {
  char Name = 'n';
};

template <typename T> struct Square : Counted, Shape, virtual Named {
  T Side = 3;
  int area() const override { return Side * Side; }
  ~Square() override {
    if (Destroyed)
      ++*Destroyed;
  }
};
} // namespace

[[gnu::noinline]] static int areaOf(const Shape &S) { return S.area(); }
[[gnu::noinline]] static char nameOf(const Square<int> &S) { return S.Name; }
[[gnu::noinline]] static void destroy(Counted &C) { C.~Counted(); }

int twice(int X) { return 2 * X; }
#pragma omp declare target to(twice) indirect

int main(int Argc, char **) {
  Square<int> Squares[2];
  Squares[1].Side = 4;
  int Area = 0, Local = 0, Destroyed = 0;
  char Name = 0;
#pragma omp target map(to : Squares) map(Area, Local, Name, Destroyed)
  {
    Area = areaOf(Squares[0]) + areaOf(Squares[1]);
    Name = nameOf(Squares[1]);
    Squares[0].Destroyed = &Destroyed;
    destroy(Squares[0]);
    struct Unit : Counted {
    } Own;
    Local = Own.Destroyed == nullptr;
  }
  EXPECT(Area, 25);
  EXPECT(Name, 'n');
  EXPECT(Destroyed, 1);
  EXPECT(Local, 1);
  EXPECT(areaOf(Squares[1]), 16);

  Shape *Other = makeElsewhere(Argc == 1);
  int (*Function)(int) = twice;
  int Doubled = 0;
#pragma omp target map(to : Other[ : 1], Function) map(Area, Doubled)
  {
    Area = areaOf(*Other);
    Doubled = Function(21);
  }
  EXPECT(Area, 3);
  EXPECT(Doubled, 42);
  return report();
}
#endif
