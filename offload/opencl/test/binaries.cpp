// Binaries come back in another process.
// RUN: %build
// RUN: echo 'int f() { return 40; }' | %bitcode - -o f.bc && %spirv f.bc
// RUN: echo 'kernel void k(global int *P) { *P = 9; }' | %bitcode - -o k.bc && %spirv k.bc
// RUN: %t save && %t load . && %t bare

// Inputs/format-1 was written by `save`. It must load for good.
// RUN: %t load %S/Inputs/format-1

// A layer that has no tools beside it runs an executable.
// RUN: mkdir -p alone/lib && cp %layer alone/lib
// RUN: env OPENCL_LAYERS=alone/lib/libOpenCLLinkLayer.so %t alone

// RUN: mkdir driver && cd driver && env -u OPENCL_LAYERS %t save && %t driver

#include "Inputs/Harness.h"

static const char Main[] =
    "typedef int Number; int f();\n"
    "__attribute__((reqd_work_group_size(1, 1, 1)))\n"
    "kernel void k(global Number *restrict Result) { *Result = f() + 2; }";

static void save() {
  cl_program Object = object(Main, "-cl-kernel-arg-info");
  cl_program Library =
      linked({object("int f() { return 40; }")}, "-create-library");
  writeFile("object.bin", binaryOf(Object));
  writeFile("library.bin", binaryOf(Library));
  writeFile("executable.bin", binaryOf(linked({Object, Library})));
}

static void expectWhole(cl_program P) {
  expectEqual(run(P), 42);
  cl_kernel K = clCreateKernel(P, "k", nullptr);
  expectEqual(text(clGetKernelArgInfo, K, 0, CL_KERNEL_ARG_NAME), "Result");
  expectEqual(text(clGetKernelArgInfo, K, 0, CL_KERNEL_ARG_TYPE_NAME),
              "Number*");
  expectEqual(text(clGetKernelInfo, K, CL_KERNEL_ATTRIBUTES),
              "reqd_work_group_size(1,1,1)");
  clReleaseKernel(K);
}

static cl_program reload(const std::string &Path, cl_program_binary_type Type,
                         const char *CodeMagic) {
  std::string Bytes = readFile(Path);
  expectEqual(Bytes.substr(32, 4), CodeMagic);
  cl_program P = fromBinary(Bytes);
  expectEqual(Status, CL_SUCCESS);
  expectEqual(typeOf(P), Type);
  expectEqual(statusOf(P), CL_BUILD_NONE);
  expect(binaryOf(P) == Bytes);
  expectEqual(tryCompile(P), CL_INVALID_OPERATION);
  return P;
}

static void loadExecutable(const std::string &Folder) {
  for (bool Build : {true, false}) {
    cl_program P =
        reload(Folder + "/executable.bin", CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
               "\x03\x02\x23\x07");
    expectWhole(Build ? built(P) : P);
  }
}

static void load(const std::string &Folder) {
  const char *Bitcode = "BC\xC0\xDE";
  expectWhole(linked({reload(Folder + "/object.bin",
                             CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, Bitcode),
                      reload(Folder + "/library.bin",
                             CL_PROGRAM_BINARY_TYPE_LIBRARY, Bitcode)}));
  loadExecutable(Folder);
}

static void loadAlone() {
  loadExecutable(".");
  cl_program P = source(storing("1"));
  expectEqual(tryBuild(P), CL_BUILD_PROGRAM_FAILURE);
  expectIn(logOf(P), "alone/bin/clang");
}

static void loadBare() {
  cl_program Object = fromBinary(readFile("object.bin"));
  for (std::string Suffix : {".bc", ".spv"}) {
    cl_program Function = fromBinary(readFile("f" + Suffix));
    expectEqual(typeOf(Function), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    expectWhole(linked({Object, Function}));
    cl_program Kernel = built(fromBinary(readFile("k" + Suffix)));
    expectEqual(run(Kernel), 9);
    expectEqual(run(built(fromBinary(binaryOf(Kernel)))), 9);
  }
  expectEqual(typeOf(fromBinary(readFile("k.spv"))),
              CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
}

static void loadDrivers() {
  std::string Executable = readFile("executable.bin");
  expect(Executable.find("OCLLINK") == std::string::npos);
  expectEqual(run(built(fromBinary(Executable))), 42);
  cl_program Library = fromBinary(readFile("library.bin"));
  expectEqual(run(linked({fromBinary(readFile("object.bin")), Library})), 42);
  expectEqual(run(linked({object(Main), Library})), 42);

  cl_program P = tryLink({fromBinary(readFile("../object.bin")), Library});
  expectEqual(Status, CL_LINK_PROGRAM_FAILURE);
  expectIn(logOf(P),
           "input 0: error: to be linked with a binary of the driver");
}

int main(int, char **Argv) {
  setUp();
  std::string Mode = Argv[1];
  if (Mode == "save")
    save();
  else if (Mode == "load")
    load(Argv[2]);
  else if (Mode == "alone")
    loadAlone();
  else if (Mode == "bare")
    loadBare();
  else
    loadDrivers();
}
