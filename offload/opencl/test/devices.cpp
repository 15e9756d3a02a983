// Each device of a program has its own state, and may have its own code.
// RUN: %build && %build-spy
// RUN: %with-spy POCL_DEVICES="cpu cpu" SPY_NO_DOUBLES=1 %t

#include "Inputs/Harness.h"

static const std::string Precision =
    "#ifdef cl_khr_fp64\ntypedef double Real;\n"
    "#else\ntypedef float Real;\n#endif\n";

static cl_int buildFor(cl_program P, cl_device_id D, const char *Options) {
  return clBuildProgram(P, 1, &D, Options, nullptr, nullptr);
}

static void testDifferentCode(cl_device_id Second) {
  cl_program P =
      linked({object("int size();" + storing("size()")),
              object(Precision + "int size() { return sizeof(Real); }"
                                 "kernel void odd(Real X) {}")});
  expectEqual(run(P), 8);
  expectEqual(run(P, Second), 4);
  expect(!clCreateKernel(P, "odd", &Status));
  expectEqual(Status, CL_INVALID_KERNEL_DEFINITION);
  cl_uint Count = 0;
  clCreateKernelsInProgram(P, 0, nullptr, &Count);
  expectEqual(Count, 1);

  std::vector<std::string> Binaries = binariesOf(P);
  size_t Sizes[] = {Binaries[0].size(), Binaries[1].size()};
  const unsigned char *Data[] = {
      reinterpret_cast<unsigned char *>(Binaries[0].data()),
      reinterpret_cast<unsigned char *>(Binaries[1].data())};
  cl_int Each[2];
  auto Load = [&] {
    return clCreateProgramWithBinary(Context, 2, AllDevices.data(), Sizes, Data,
                                     Each, &Status);
  };
  expectEqual(run(built(Load()), Second), 4);
  --Sizes[1];
  expect(!Load() && Status == CL_INVALID_BINARY);
  expect(Each[0] == CL_SUCCESS && Each[1] == CL_INVALID_BINARY);

  expectEqual(buildFor(fromBinary(Binaries[0]), Second, ""), CL_INVALID_DEVICE);
}

static void testOneAtATime(cl_device_id Second) {
  cl_program P = source(storing("VALUE"));
  expectEqual(buildFor(P, Second, "-DVALUE=2"), CL_SUCCESS);
  expectEqual(statusOf(P), CL_BUILD_NONE);
  expectEqual(binariesOf(P)[0], "");
  expectEqual(run(P, Second), 2);
  expectEqual(buildFor(P, Device, "-DVALUE=1"), CL_SUCCESS);
  expectEqual(run(P) * 10 + run(P, Second), 12);
}

static void testOneFails(cl_device_id Second) {
  cl_program P = source(storing("sizeof(double)"));
  expectEqual(tryBuild(P), CL_BUILD_PROGRAM_FAILURE);
  expectEqual(statusOf(P), CL_BUILD_SUCCESS);
  expectEqual(statusOf(P, Second), CL_BUILD_ERROR);
  expectIn(logOf(P, Second), "cl_khr_fp64");
  expectEqual(run(P), 8);

  // No input has code for the second device, so nothing is linked for it.
  tryCompile(P);
  cl_program Linked = linked({P});
  expectEqual(statusOf(Linked, Second), CL_BUILD_NONE);
  expectEqual(run(Linked), 8);
  expect(!tryLink({P, object("int f() { return 1; }")}));
  expectEqual(Status, CL_INVALID_OPERATION);
}

static void testSubDevice() {
  cl_device_partition_property OneUnit[] = {
      CL_DEVICE_PARTITION_BY_COUNTS, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END,
      0};
  expectEqual(clCreateSubDevices(Device, OneUnit, 1, &Device, nullptr), 0);
  Context = clCreateContext(nullptr, 1, &Device, nullptr, nullptr, nullptr);
  expectEqual(run(linked({object(storing("6"))})), 6);
}

int main() {
  setUp();
  testDifferentCode(AllDevices.at(1));
  testOneAtATime(AllDevices[1]);
  testOneFails(AllDevices[1]);
  testSubDevice();
}
