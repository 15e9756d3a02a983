// Queries and reference counts.
// RUN: %build && %t

#include "Inputs/Harness.h"

static const char Text[] =
    "typedef float Real; struct S { int X; };\n"
    "__attribute__((work_group_size_hint(8, 2, 1), vec_type_hint(uchar4)))\n"
    "kernel void all(global const Real *restrict In, constant uint *Table,\n"
    "  local volatile int *Shared, struct S Whole, write_only image2d_t "
    "Image,\n"
    "  sampler_t Sampler) {}\n"
    "kernel void k(global int *Out) { *Out = 3; }\n";

static cl_uint referencesOf(cl_program P) {
  return value<cl_uint>(clGetProgramInfo, P, CL_PROGRAM_REFERENCE_COUNT);
}

static void testProgram() {
  cl_program P = source(Text);
  size_t Size = 1;
  char Small[2];
  expectEqual(text(clGetProgramInfo, P, CL_PROGRAM_SOURCE), Text);
  expect(value<cl_context>(clGetProgramInfo, P, CL_PROGRAM_CONTEXT) == Context);
  expect(value<cl_device_id>(clGetProgramInfo, P, CL_PROGRAM_DEVICES) ==
         Device);
  expectEqual(clGetProgramInfo(P, CL_PROGRAM_IL, 0, nullptr, &Size), 0);
  expectEqual(Size, 0);
  expectEqual(clGetProgramInfo(P, CL_PROGRAM_SOURCE, 2, Small, nullptr),
              CL_INVALID_VALUE);
  expectEqual(clGetProgramInfo(P, 0, 0, nullptr, &Size), CL_INVALID_VALUE);
  expectEqual(clGetProgramBuildInfo(P, Device, 0, 0, nullptr, &Size),
              CL_INVALID_VALUE);
  expectEqual(clGetProgramBuildInfo(P, nullptr, CL_PROGRAM_BUILD_LOG, 0,
                                    nullptr, &Size),
              CL_INVALID_DEVICE);
  expectEqual(statusOf(P), CL_BUILD_NONE);
  expectEqual(logOf(P) + binaryOf(P), "");

  expectEqual(tryCompile(P), CL_SUCCESS);
  expectEqual(clGetProgramInfo(P, CL_PROGRAM_NUM_KERNELS, 0, nullptr, &Size),
              CL_INVALID_PROGRAM_EXECUTABLE);
  built(P);
  expectEqual(value<size_t>(clGetProgramInfo, P, CL_PROGRAM_NUM_KERNELS), 2);
  expectEqual(text(clGetProgramInfo, P, CL_PROGRAM_KERNEL_NAMES), "all;k");
  unsigned char *Skipped = nullptr;
  expectEqual(clGetProgramInfo(P, CL_PROGRAM_BINARIES, sizeof(Skipped),
                               static_cast<void *>(&Skipped), nullptr),
              CL_SUCCESS);

  cl_kernel Kernels[2];
  cl_uint Count = 0;
  expectEqual(clCreateKernelsInProgram(P, 1, Kernels, &Count),
              CL_INVALID_VALUE);
  expectEqual(clCreateKernelsInProgram(P, 2, Kernels, &Count), CL_SUCCESS);
  expectEqual(Count, 2);
  expectEqual(run(Kernels[1]), 3);
  expectEqual(
      clGetKernelArgInfo(Kernels[1], 0, CL_KERNEL_ARG_NAME, 0, nullptr, &Size),
      CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  expect(!clCreateKernel(P, "K", &Status));
  expectEqual(Status, CL_INVALID_KERNEL_NAME);
}

static void testNoKernels() {
  cl_program P = built(source("int f() { return 1; }"));
  for (cl_program Q : {P, built(fromBinary(binaryOf(P))), built(source(""))}) {
    expectEqual(text(clGetProgramInfo, Q, CL_PROGRAM_KERNEL_NAMES), "");
    expect(!clCreateKernel(Q, "f", &Status));
    expectEqual(Status, CL_INVALID_KERNEL_NAME);
  }
}

static void testArguments() {
  cl_kernel K = clCreateKernel(linked({object(Text, "-cl-kernel-arg-info")}),
                               "all", nullptr);
  expectEqual(text(clGetKernelInfo, K, CL_KERNEL_ATTRIBUTES),
              "work_group_size_hint(8,2,1) vec_type_hint(uchar4)");
  cl_uint Index = 0;
  auto Next = [&](const char *Name, const char *Type, cl_uint Space,
                  cl_bitfield Qualifiers = CL_KERNEL_ARG_TYPE_NONE,
                  cl_uint Access = CL_KERNEL_ARG_ACCESS_NONE) {
    auto *Get = clGetKernelArgInfo;
    expectEqual(text(Get, K, Index, CL_KERNEL_ARG_NAME), Name);
    expectEqual(text(Get, K, Index, CL_KERNEL_ARG_TYPE_NAME), Type);
    expectEqual(value<cl_uint>(Get, K, Index, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                Space);
    expectEqual(value<cl_bitfield>(Get, K, Index, CL_KERNEL_ARG_TYPE_QUALIFIER),
                Qualifiers);
    expectEqual(value<cl_uint>(Get, K, Index++, CL_KERNEL_ARG_ACCESS_QUALIFIER),
                Access);
  };
  Next("In", "Real*", CL_KERNEL_ARG_ADDRESS_GLOBAL,
       CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
  Next("Table", "uint*", CL_KERNEL_ARG_ADDRESS_CONSTANT,
       CL_KERNEL_ARG_TYPE_CONST);
  Next("Shared", "int*", CL_KERNEL_ARG_ADDRESS_LOCAL,
       CL_KERNEL_ARG_TYPE_VOLATILE);
  Next("Whole", "struct S", CL_KERNEL_ARG_ADDRESS_PRIVATE);
  Next("Image", "image2d_t", CL_KERNEL_ARG_ADDRESS_GLOBAL,
       CL_KERNEL_ARG_TYPE_NONE, CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
  Next("Sampler", "sampler_t", CL_KERNEL_ARG_ADDRESS_PRIVATE);
  expectEqual(clGetKernelArgInfo(K, 6, CL_KERNEL_ARG_NAME, 0, nullptr, nullptr),
              CL_INVALID_ARG_INDEX);
  expectEqual(clGetKernelArgInfo(K, 0, 0, 0, nullptr, nullptr),
              CL_INVALID_VALUE);
}

static void testLifetimes() {
  auto Users = [] {
    return value<cl_uint>(clGetContextInfo, Context,
                          CL_CONTEXT_REFERENCE_COUNT);
  };
  cl_uint Before = Users();
  cl_program P = built(source(Text));
  clRetainProgram(P);
  expectEqual(referencesOf(P), 2);
  clReleaseProgram(P);
  expectEqual(referencesOf(P), 1);

  cl_kernel K = clCreateKernel(P, "k", nullptr);
  cl_kernel Clone = clCloneKernel(K, nullptr);
  clRetainKernel(Clone);
  clReleaseKernel(Clone);
  clReleaseKernel(K);
  expectEqual(tryBuild(P), CL_INVALID_OPERATION);
  expectEqual(tryCompile(P), CL_INVALID_OPERATION);
  clReleaseKernel(Clone);
  expectEqual(referencesOf(built(P)), 1);

  // A kernel keeps its program, and nothing else does.
  K = clCreateKernel(P, "k", nullptr);
  clReleaseProgram(P);
  expect(value<cl_program>(clGetKernelInfo, K, CL_KERNEL_PROGRAM) == P);
  expectEqual(text(clGetProgramInfo, P, CL_PROGRAM_SOURCE), Text);
  clReleaseKernel(K);
  expectEqual(Users(), Before);
}

int main() {
  setUp();
  testLifetimes();
  testProgram();
  testNoKernels();
  testArguments();
}
