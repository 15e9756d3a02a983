//===- Executable.cpp - Giving SPIR-V to the driver -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Executable.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::opencl;

static std::vector<cl_device_id> getDevices(ArrayRef<DeviceBuild *> Builds) {
  std::vector<cl_device_id> Devices;
  for (const DeviceBuild *B : Builds)
    Devices.push_back(B->Device);
  return Devices;
}

/// Build \p P, whose creation ended with \p Status, or release it.
static cl_program buildOrRelease(cl_program P, cl_int Status,
                                 ArrayRef<DeviceBuild *> Builds,
                                 const char *Options) {
  std::vector<cl_device_id> Devices = getDevices(Builds);
  if (P)
    Status = Driver.clBuildProgram(P, Devices.size(), Devices.data(), Options,
                                   nullptr, nullptr);
  for (DeviceBuild *B : Builds) {
    std::string Log = P ? queryText(Driver.clGetProgramBuildInfo, P, B->Device,
                                    CL_PROGRAM_BUILD_LOG)
                        : "";
    if (!StringRef(Log).trim().empty())
      B->Log += Log;
    if (Status != CL_SUCCESS)
      B->Log += "error: the driver did not build the program: error " +
                itostr(Status) + "\n";
  }
  if (Status == CL_SUCCESS)
    return P;
  if (P)
    Driver.clReleaseProgram(P);
  return nullptr;
}

static cl_program buildFromIL(cl_context Context,
                              ArrayRef<DeviceBuild *> Builds) {
  const DeviceCode &Code = *Builds.front()->Code;
  cl_int Status;
  cl_program P = Driver.clCreateProgramWithIL(Context, Code.Code.data(),
                                              Code.Code.size(), &Status);
  return buildOrRelease(P, Status, Builds,
                        join(Code.DriverOptions, " ").c_str());
}

/// The driver's own binary of the program \p P, which was built for \p Device.
static std::string getDriverBinary(cl_program P, cl_device_id Device) {
  auto Devices =
      queryList<cl_device_id>(Driver.clGetProgramInfo, P, CL_PROGRAM_DEVICES);
  auto Sizes =
      queryList<size_t>(Driver.clGetProgramInfo, P, CL_PROGRAM_BINARY_SIZES);
  std::vector<std::string> Binaries(Sizes.size());
  std::vector<char *> Pointers;
  for (auto [Bytes, Size] : zip(Binaries, Sizes)) {
    Bytes.resize(Size);
    Pointers.push_back(Bytes.data());
  }
  if (Driver.clGetProgramInfo(P, CL_PROGRAM_BINARIES,
                              Pointers.size() * sizeof(char *),
                              static_cast<void *>(Pointers.data()), nullptr))
    return "";
  // A driver may list a sub-device as its root, or only the device it built.
  size_t Index = find(Devices, Device) - Devices.begin();
  if (Index < Binaries.size() && Binaries.size() == Devices.size())
    return Binaries[Index];
  auto Built = find_if(Binaries, [](StringRef B) { return !B.empty(); });
  return Built == Binaries.end() ? "" : *Built;
}

cl_program opencl::buildWithDriver(cl_context Context,
                                   ArrayRef<DeviceBuild *> Builds) {
  const DeviceCode &First = *Builds.front()->Code;
  if (all_of(Builds, [&](const DeviceBuild *B) {
        return B->Code->Code == First.Code &&
               B->Code->DriverOptions == First.DriverOptions;
      }))
    return buildFromIL(Context, Builds);

  // The devices need different SPIR-V, but clCreateProgramWithIL takes one
  // module for all. So build each alone, and join the driver's binaries into
  // one program.
  std::vector<std::string> Binaries;
  for (DeviceBuild *B : Builds) {
    cl_program Single = buildFromIL(Context, B);
    if (!Single)
      return nullptr;
    Binaries.push_back(getDriverBinary(Single, B->Device));
    Driver.clReleaseProgram(Single);
  }
  std::vector<size_t> Sizes;
  std::vector<const unsigned char *> Pointers;
  for (StringRef Bytes : Binaries) {
    Sizes.push_back(Bytes.size());
    Pointers.push_back(Bytes.bytes_begin());
  }
  cl_int Status;
  cl_program P = Driver.clCreateProgramWithBinary(
      Context, Builds.size(), getDevices(Builds).data(), Sizes.data(),
      Pointers.data(), nullptr, &Status);
  return buildOrRelease(P, Status, Builds, nullptr);
}
