//===- DriverLink.cpp - Links with the driver's own code ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DriverLink.h"

using namespace llvm;
using namespace llvm::opencl;

static cl_program createFromSource(cl_context Context,
                                   const std::string &Source) {
  const char *Text = Source.c_str();
  return Driver.clCreateProgramWithSource(Context, 1, &Text, nullptr, nullptr);
}

cl_program opencl::recompileWithDriver(Program &P,
                                       ArrayRef<cl_device_id> Devices) {
  Program::Guard Lock(P.Mutex);
  cl_program Copy = nullptr;
  if (P.From == Origin::Source)
    Copy = createFromSource(P.Context, P.Text);
  else if (P.From == Origin::IL)
    Copy = Driver.clCreateProgramWithIL(P.Context, P.SpecializedIL.data(),
                                        P.SpecializedIL.size(), nullptr);
  if (!Copy)
    return nullptr;

  std::vector<cl_program> Headers;
  std::vector<const char *> Names;
  for (const EmbeddedHeader &Header : P.Headers) {
    Headers.push_back(createFromSource(P.Context, Header.Source + "\n"));
    Names.push_back(Header.Name.c_str());
  }
  // Compile for all devices in one call: a driver may drop what earlier calls
  // compiled for other devices.
  std::vector<cl_device_id> Compiled;
  std::string Options;
  for (cl_device_id Device : Devices) {
    const DeviceBuild *B = P.findBuild(Device);
    if (!B || !(B->Code || P.From == Origin::IL))
      continue;
    Compiled.push_back(Device);
    Options = B->Options;
  }
  cl_int Status = Driver.clCompileProgram(
      Copy, Compiled.size(), Compiled.data(), Options.c_str(), Headers.size(),
      Headers.data(), Names.data(), nullptr, nullptr);
  for (cl_program Header : Headers)
    Driver.clReleaseProgram(Header);
  if (Status == CL_SUCCESS)
    return Copy;
  Driver.clReleaseProgram(Copy);
  return nullptr;
}
