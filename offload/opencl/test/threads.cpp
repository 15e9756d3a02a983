// Programs are used from several threads.
// RUN: %build && mkfifo slow.h && %t

#include "Inputs/Harness.h"

#include <thread>

static void testSharedInputs() {
  cl_program Library =
      linked({object("int twice(int X) { return 2 * X; }")}, "-create-library");
  cl_program Shared = built(source(storing("1")));
  std::thread Threads[4];
  for (int I = 0; I < 4; ++I)
    Threads[I] = std::thread([=] {
      cl_program Object =
          object("int twice(int);" + storing("twice(N)"), "-DN=" + show(I));
      cl_program P = linked({Object, Library});
      clReleaseProgram(Object);
      for (int Round = 0; Round < 200; ++Round) {
        cl_kernel K = clCreateKernel(Shared, "k", nullptr);
        expect(value<cl_program>(clGetKernelInfo, K, CL_KERNEL_PROGRAM) ==
               Shared);
        clReleaseKernel(K);
        clReleaseProgram(source(""));
      }
      expectEqual(run(P), 2 * I);
      clReleaseProgram(P);
    });
  for (std::thread &T : Threads)
    T.join();
  expectEqual(
      value<cl_uint>(clGetProgramInfo, Shared, CL_PROGRAM_REFERENCE_COUNT), 1);
}

/// The compiler waits for a header that is a pipe.
static void testInProgress() {
  cl_program P = source("#include \"slow.h\"\n" + storing("VALUE"));
  std::thread Builder([=] { built(P); });
  while (statusOf(P) != CL_BUILD_IN_PROGRESS)
    std::this_thread::yield();
  expectEqual(tryBuild(P), CL_INVALID_OPERATION);
  expectEqual(tryCompile(P), CL_INVALID_OPERATION);
  expect(!tryLink({P}) && Status == CL_INVALID_OPERATION);
  expect(!clCreateKernel(P, "k", &Status));
  expectEqual(Status, CL_INVALID_PROGRAM_EXECUTABLE);
  writeFile("slow.h", "#define VALUE 5\n");
  Builder.join();
  expectEqual(run(P), 5);
}

int main() {
  setUp();
  testSharedInputs();
  testInProgress();
}
