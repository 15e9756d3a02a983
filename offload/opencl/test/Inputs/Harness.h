// What the tests of the layer share: a context, and short forms of the calls.

#ifndef OPENCL_TEST_HARNESS_H
#define OPENCL_TEST_HARNESS_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using Programs = std::vector<cl_program>;
using Devices = std::vector<cl_device_id>;

inline std::string show(const std::string &Text) { return Text; }
inline std::string show(long long Number) { return std::to_string(Number); }

[[noreturn]] inline void fail(int Line, const std::string &Why) {
  std::fprintf(stderr, "line %d: %s\n", Line, Why.c_str());
  std::exit(1);
}

template <typename A, typename B>
void expectEqual(const A &Got, const B &Wanted, int Line = __builtin_LINE()) {
  if (!(Got == static_cast<A>(Wanted)))
    fail(Line, "got " + show(Got) + ", not " + show(Wanted));
}

inline void expect(bool Holds, int Line = __builtin_LINE()) {
  if (!Holds)
    fail(Line, "does not hold");
}

inline void expectIn(const std::string &Text, const std::string &Part,
                     int Line = __builtin_LINE()) {
  if (Text.find(Part) == std::string::npos)
    fail(Line, "no \"" + Part + "\" in:\n" + Text);
}

inline cl_platform_id Platform;
inline Devices AllDevices;
inline cl_device_id Device;
inline cl_context Context;
/// The status of the last call below that makes an object.
inline thread_local cl_int Status;

inline void setUp() {
  cl_uint Count = 0;
  expectEqual(clGetPlatformIDs(1, &Platform, nullptr), CL_SUCCESS);
  clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &Count);
  AllDevices.resize(Count);
  clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, Count, AllDevices.data(),
                 nullptr);
  Device = AllDevices.at(0);
  Context = clCreateContext(nullptr, Count, AllDevices.data(), nullptr, nullptr,
                            &Status);
  expectEqual(Status, CL_SUCCESS);
}

template <typename T, typename GetT, typename... KeyTs>
T value(GetT Get, KeyTs... Keys) {
  T Value{};
  size_t Size = 0;
  // NOLINTBEGIN(bugprone-sizeof-expression): handles are pointers.
  expectEqual(Get(Keys..., sizeof(T), static_cast<void *>(&Value), &Size), 0);
  expectEqual(Size, sizeof(T));
  // NOLINTEND(bugprone-sizeof-expression)
  return Value;
}

template <typename GetT, typename... KeyTs>
std::string text(GetT Get, KeyTs... Keys) {
  size_t Size = 0;
  expectEqual(Get(Keys..., 0, nullptr, &Size), CL_SUCCESS);
  std::string Text(Size, '?');
  expectEqual(Get(Keys..., Size, Text.data(), nullptr), CL_SUCCESS);
  expect(Size && Text.find('\0') == Size - 1);
  Text.pop_back();
  return Text;
}

inline std::string logOf(cl_program P, cl_device_id D = Device) {
  return text(clGetProgramBuildInfo, P, D, CL_PROGRAM_BUILD_LOG);
}

inline cl_build_status statusOf(cl_program P, cl_device_id D = Device) {
  return value<cl_build_status>(clGetProgramBuildInfo, P, D,
                                CL_PROGRAM_BUILD_STATUS);
}

inline cl_program_binary_type typeOf(cl_program P, cl_device_id D = Device) {
  return value<cl_program_binary_type>(clGetProgramBuildInfo, P, D,
                                       CL_PROGRAM_BINARY_TYPE);
}

inline cl_program source(const std::string &Text) {
  const char *Pointer = Text.c_str();
  return clCreateProgramWithSource(Context, 1, &Pointer, nullptr, &Status);
}

inline cl_program fromIL(const std::string &IL) {
  return clCreateProgramWithIL(Context, IL.data(), IL.size(), &Status);
}

inline cl_program fromBinary(const std::string &Bytes) {
  size_t Size = Bytes.size();
  auto *Data = reinterpret_cast<const unsigned char *>(Bytes.data());
  cl_int Own = 1;
  cl_program P = clCreateProgramWithBinary(Context, 1, &Device, &Size, &Data,
                                           &Own, &Status);
  expect(!P == (Status != CL_SUCCESS) && (Own == Status || Own == 1));
  return P;
}

inline cl_int tryBuild(cl_program P, const std::string &Options = "") {
  return clBuildProgram(P, 0, nullptr, Options.c_str(), nullptr, nullptr);
}

inline cl_int tryCompile(cl_program P, const std::string &Options = "",
                         const Programs &Headers = {},
                         std::vector<const char *> Names = {}) {
  return clCompileProgram(P, 0, nullptr, Options.c_str(), Headers.size(),
                          Headers.data(), Names.data(), nullptr, nullptr);
}

inline cl_program tryLink(const Programs &Inputs, const char *Options = "") {
  return clLinkProgram(Context, 0, nullptr, Options, Inputs.size(),
                       Inputs.data(), nullptr, nullptr, &Status);
}

inline cl_program succeeded(cl_program P, cl_int Code, int Line) {
  if (Code != CL_SUCCESS)
    fail(Line, "error " + show(Code) + "\n" + (P ? logOf(P) : ""));
  return P;
}

inline cl_program built(cl_program P, const std::string &Options = "",
                        int Line = __builtin_LINE()) {
  return succeeded(P, tryBuild(P, Options), Line);
}

inline cl_program object(const std::string &Text,
                         const std::string &Options = "",
                         int Line = __builtin_LINE()) {
  cl_program P = source(Text);
  return succeeded(P, tryCompile(P, Options), Line);
}

inline cl_program linked(const Programs &Inputs, const char *Options = "",
                         int Line = __builtin_LINE()) {
  cl_program P = tryLink(Inputs, Options);
  return succeeded(P, Status, Line);
}

/// The source of a kernel `k` that stores \p Expression for run().
inline std::string storing(const std::string &Expression) {
  return "kernel void k(global int *Out) { *Out = " + Expression + "; }\n";
}

/// Run a kernel as one work-item, and return what it stores.
inline int run(cl_kernel K, cl_device_id D = Device) {
  cl_command_queue Queue =
      clCreateCommandQueueWithProperties(Context, D, nullptr, nullptr);
  int Result = 0;
  size_t One = 1;
  cl_mem Buffer = clCreateBuffer(Context, CL_MEM_COPY_HOST_PTR, sizeof(Result),
                                 &Result, nullptr);
  expectEqual(
      clSetKernelArg(K, 0, sizeof(cl_mem), static_cast<void *>(&Buffer)),
      CL_SUCCESS);
  expectEqual(clEnqueueNDRangeKernel(Queue, K, 1, nullptr, &One, &One, 0,
                                     nullptr, nullptr),
              CL_SUCCESS);
  clEnqueueReadBuffer(Queue, Buffer, CL_TRUE, 0, sizeof(Result), &Result, 0,
                      nullptr, nullptr);
  clReleaseMemObject(Buffer);
  clReleaseCommandQueue(Queue);
  return Result;
}

inline int run(cl_program P, cl_device_id D = Device, const char *Name = "k") {
  cl_kernel K = clCreateKernel(P, Name, &Status);
  expectEqual(Status, CL_SUCCESS);
  int Result = run(K, D);
  clReleaseKernel(K);
  return Result;
}

inline std::vector<std::string> binariesOf(cl_program P) {
  auto Count = value<cl_uint>(clGetProgramInfo, P, CL_PROGRAM_NUM_DEVICES);
  std::vector<size_t> Sizes(Count);
  std::vector<std::string> Binaries(Count);
  std::vector<char *> Pointers(Count);
  clGetProgramInfo(P, CL_PROGRAM_BINARY_SIZES, Count * sizeof(size_t),
                   Sizes.data(), nullptr);
  for (cl_uint I = 0; I < Count; ++I) {
    Binaries[I].resize(Sizes[I]);
    Pointers[I] = Binaries[I].data();
  }
  expectEqual(clGetProgramInfo(P, CL_PROGRAM_BINARIES, Count * sizeof(char *),
                               static_cast<void *>(Pointers.data()), nullptr),
              CL_SUCCESS);
  return Binaries;
}

inline std::string binaryOf(cl_program P) { return binariesOf(P).at(0); }

/// The bitcode or SPIR-V in a binary of the layer's.
inline std::string codeOf(const std::string &Binary) {
  uint64_t Size;
  Binary.copy(reinterpret_cast<char *>(&Size), sizeof(Size), 24);
  return Binary.substr(32, Size);
}

inline std::string readFile(const std::string &Path) {
  std::FILE *File = std::fopen(Path.c_str(), "rb");
  expect(File);
  std::string Bytes;
  for (int C; (C = std::fgetc(File)) != EOF;)
    Bytes += static_cast<char>(C);
  std::fclose(File);
  return Bytes;
}

inline void writeFile(const std::string &Path, const std::string &Bytes) {
  std::FILE *File = std::fopen(Path.c_str(), "wb");
  expect(File);
  std::fwrite(Bytes.data(), 1, Bytes.size(), File);
  std::fclose(File);
}

#endif
