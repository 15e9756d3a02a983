//===- Program.cpp - The state of a program object ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Program.h"

#include <map>

using namespace llvm;
using namespace llvm::opencl;

Program::Program(cl_program Handle, cl_context Context, Origin From,
                 ArrayRef<cl_device_id> Devices)
    : Handle(Handle), Context(Context), From(From), Devices(Devices) {
  for (cl_device_id Device : Devices)
    Builds.push_back({Device});
}

Program::~Program() {
  if (Executable)
    Driver.clReleaseProgram(Executable);
  Driver.clReleaseProgram(Handle);
}

DeviceBuild *Program::findBuild(cl_device_id Device) {
  auto It = find(Devices, Device);
  return It == Devices.end() ? nullptr : &Builds[It - Devices.begin()];
}

cl_int Program::begin(ArrayRef<cl_device_id> On, StringRef Options) {
  Guard Lock(Mutex);
  if (LiveKernels || any_of(On, [&](cl_device_id Device) {
        return findBuild(Device)->Status == CL_BUILD_IN_PROGRESS;
      }))
    return CL_INVALID_OPERATION;
  for (cl_device_id Device : On) {
    DeviceBuild &B = *findBuild(Device);
    B.Status = CL_BUILD_IN_PROGRESS;
    B.Options = Options;
    B.Log.clear();
  }
  return CL_SUCCESS;
}

bool Program::finish(ArrayRef<cl_device_id> On, ArrayRef<Outcome> Outcomes) {
  Guard Lock(Mutex);
  for (auto [Device, Result] : zip_equal(On, Outcomes)) {
    DeviceBuild &B = *findBuild(Device);
    B.Status = Result.Code ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    B.Log = Result.Log;
    // A failed step drops the code, unless the program was made from a binary:
    // it has no source, so a later build needs that code.
    if (Result.Code || From != Origin::Binary)
      B.Code = Result.Code;
  }

  // A cl_kernel serves all devices of its program, so the driver's program is
  // built anew for every runnable device, including those of earlier steps.
  SmallVector<DeviceBuild *> Runnable;
  for (DeviceBuild &B : Builds)
    if (B.isRunnable() && !B.Code->Kernels.empty())
      Runnable.push_back(&B);
  if (Executable)
    Driver.clReleaseProgram(std::exchange(Executable, nullptr));
  if (!Runnable.empty())
    Executable = buildWithDriver(Context, Runnable);
  if (!Executable) {
    for (DeviceBuild *B : Runnable) {
      B->Status = CL_BUILD_ERROR;
      if (From != Origin::Binary)
        B->Code = nullptr;
    }
  }
  return all_of(On, [&](cl_device_id Device) {
    return findBuild(Device)->Status == CL_BUILD_SUCCESS;
  });
}

CodePtr Program::getRunnableCode() {
  Guard Lock(Mutex);
  if (all_of(Builds, [](const DeviceBuild &B) {
        return B.Status == CL_BUILD_NONE && B.Code && B.Code->isReadyToRun();
      })) {
    std::vector<Outcome> Loaded;
    Loaded.reserve(Builds.size());
    for (const DeviceBuild &B : Builds)
      Loaded.push_back({B.Code, ""});
    finish(Devices, Loaded);
  }
  CodePtr Found;
  for (const DeviceBuild &B : Builds) {
    if (B.Status == CL_BUILD_IN_PROGRESS)
      return nullptr;
    if (B.isRunnable() && (!Found || Found->Kernels.empty()))
      Found = B.Code;
  }
  return Found;
}

namespace {
struct ProgramRegistry {
  std::mutex Mutex;
  std::map<cl_program, std::pair<ProgramPtr, cl_uint>> Entries;
};
} // namespace

// Never freed: destroying a Program calls the driver, which may be unloaded
// before static destructors run.
static ProgramRegistry &Programs = *new ProgramRegistry;

ProgramPtr opencl::makeProgram(cl_context Context, Origin From,
                               ArrayRef<cl_device_id> Devices, cl_int *Status) {
  const char *Text = "\n";
  cl_program Handle =
      Driver.clCreateProgramWithSource(Context, 1, &Text, nullptr, Status);
  if (!Handle)
    return nullptr;
  return std::make_shared<Program>(Handle, Context, From, Devices);
}

cl_program opencl::registerProgram(ProgramPtr P) {
  std::lock_guard<std::mutex> Lock(Programs.Mutex);
  cl_program Handle = P->Handle;
  Programs.Entries[Handle] = {std::move(P), 1};
  return Handle;
}

ProgramPtr opencl::findProgram(cl_program Handle) {
  std::lock_guard<std::mutex> Lock(Programs.Mutex);
  auto It = Programs.Entries.find(Handle);
  return It == Programs.Entries.end() ? nullptr : It->second.first;
}

std::optional<cl_uint> opencl::countReferences(cl_program Handle, int Change) {
  // Declared before Lock, so that the program is destroyed after the mutex is
  // released. The driver may then run a destructor callback of the
  // application's, which would deadlock if it called the layer.
  ProgramPtr Last;
  std::lock_guard<std::mutex> Lock(Programs.Mutex);
  auto It = Programs.Entries.find(Handle);
  if (It == Programs.Entries.end())
    return std::nullopt;
  cl_uint Count = It->second.second += Change;
  if (!Count) {
    Last = std::move(It->second.first);
    Programs.Entries.erase(It);
  }
  return Count;
}
