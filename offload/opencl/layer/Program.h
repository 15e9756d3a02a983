//===- Program.h - The state of a program object ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The handle of a program of ours is a program of the driver that is never
// built. So it is valid in any call that we do not see, and keeps its context
// alive. The driver gets an executable as a second program, which the
// application never sees; kernels are the driver's own, made from that.
//
// A handle that is not registered here is the driver's in every respect.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_LAYER_PROGRAM_H
#define OFFLOAD_OPENCL_LAYER_PROGRAM_H

#include "Tools.h"

#include <mutex>

namespace llvm::opencl {

enum class Origin { Source, IL, Binary, Link };

struct DeviceBuild {
  cl_device_id Device;
  CodePtr Code = nullptr;
  cl_build_status Status = CL_BUILD_NONE;
  std::string Options = "";
  std::string Log = "";

  bool isRunnable() const {
    return Status == CL_BUILD_SUCCESS && Code->isReadyToRun();
  }
};

struct Program {
  Program(cl_program Handle, cl_context Context, Origin From,
          ArrayRef<cl_device_id> Devices);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;
  ~Program();

  const cl_program Handle;
  const cl_context Context;
  const Origin From;
  const std::vector<cl_device_id> Devices;
  /// The source or the IL. It is set before the program is registered.
  std::string Text;

  /// Guards all below. It is not held while a tool runs. It is while the driver
  /// builds, and a callback from there may query the program.
  std::recursive_mutex Mutex;
  using Guard = std::lock_guard<std::recursive_mutex>;
  std::vector<DeviceBuild> Builds;
  /// The IL with the application's values of the specialization constants.
  std::string SpecializedIL;
  /// The embedded headers of the last compile.
  std::vector<EmbeddedHeader> Headers;
  /// The driver's program for all runnable devices, if that has kernels.
  cl_program Executable = nullptr;
  unsigned LiveKernels = 0;

  DeviceBuild *findBuild(cl_device_id Device);

  /// Mark a step as in progress, unless the program cannot be changed now.
  cl_int begin(ArrayRef<cl_device_id> On, StringRef Options);

  /// End the step with an outcome for each device, and give what can run to the
  /// driver. Returns whether all went well.
  bool finish(ArrayRef<cl_device_id> On, ArrayRef<Outcome> Outcomes);

  /// The code that describes the program's kernels, if it has an executable.
  /// One that was loaded as a binary is given to the driver now.
  CodePtr getRunnableCode();
};
using ProgramPtr = std::shared_ptr<Program>;

/// Make a program that is not registered yet.
ProgramPtr makeProgram(cl_context Context, Origin From,
                       ArrayRef<cl_device_id> Devices, cl_int *Status);

/// Let the application have \p P, with one reference.
cl_program registerProgram(ProgramPtr P);

ProgramPtr findProgram(cl_program Handle);

/// Change the reference count by \p Change, and return the new one. At zero the
/// program is gone. For a handle that is not ours, there is none.
std::optional<cl_uint> countReferences(cl_program Handle, int Change);

/// Have the driver build the executables of \p Builds as one program. Its log
/// goes to theirs. Returns null on failure.
cl_program buildWithDriver(cl_context Context, ArrayRef<DeviceBuild *> Builds);

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_LAYER_PROGRAM_H
