//===- Program.h - The state of a program object ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The cl_program that the application gets from the layer is an empty program
// of the driver's, which is never built. So it is valid in any call that the
// layer does not intercept, and keeps its context alive. The linked SPIR-V goes
// to the driver as a second program, Program::Executable, which the application
// never sees. Kernels are the driver's own, made from that one.
//
// A handle that is not registered here is the driver's in every respect.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_LAYER_PROGRAM_H
#define OFFLOAD_OPENCL_LAYER_PROGRAM_H

#include "Executable.h"

#include <mutex>

namespace llvm::opencl {

enum class Origin { Source, IL, Binary, Link };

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

  /// Guards the members below. It is released while Clang or the linker runs,
  /// but held while the driver builds Executable. It is recursive because the
  /// driver may then call the application back, which may query this program.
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

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_LAYER_PROGRAM_H
