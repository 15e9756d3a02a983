//===- ProgramQueries.cpp - Questions about programs ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "API.h"
#include "Program.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::opencl;

static std::string encodeBuild(const DeviceBuild &B) {
  if (!B.Code)
    return "";
  return B.Code->IsBare ? B.Code->Code : B.Code->encode();
}

static cl_int giveBinaries(Program &P, const Answer &A) {
  size_t Size = P.Builds.size() * sizeof(char *);
  if (A.Destination) {
    if (A.Room < Size)
      return CL_INVALID_VALUE;
    for (auto [Index, B] : enumerate(P.Builds))
      if (char *Buffer = static_cast<char **>(A.Destination)[Index])
        copy(encodeBuild(B), Buffer);
  }
  if (A.Size)
    *A.Size = Size;
  return CL_SUCCESS;
}

static cl_int giveKernels(Program &P, cl_program_info Name, const Answer &A) {
  CodePtr Code = P.getRunnableCode();
  if (!Code)
    return CL_INVALID_PROGRAM_EXECUTABLE;
  if (Name == CL_PROGRAM_NUM_KERNELS)
    return A.give<size_t>(Code->Kernels.size());
  auto GetName = [](const KernelInfo &K) { return StringRef(K.Name); };
  return A.giveText(join(map_range(Code->Kernels, GetName), ";"));
}

static cl_int CL_API_CALL getProgramInfo(cl_program Handle,
                                         cl_program_info Name, size_t Room,
                                         void *Value, size_t *Size) {
  ProgramPtr P = findProgram(Handle);
  if (!P)
    return Driver.clGetProgramInfo(Handle, Name, Room, Value, Size);
  Answer A{Room, Value, Size};
  Program::Guard Lock(P->Mutex);
  switch (Name) {
  case CL_PROGRAM_REFERENCE_COUNT:
    return A.give<cl_uint>(countReferences(Handle, 0).value_or(0));
  case CL_PROGRAM_CONTEXT:
    return A.give(P->Context);
  case CL_PROGRAM_NUM_DEVICES:
    return A.give<cl_uint>(P->Devices.size());
  case CL_PROGRAM_DEVICES:
    return A.giveList<cl_device_id>(P->Devices);
  case CL_PROGRAM_SOURCE:
    return A.giveText(P->From == Origin::Source ? P->Text : "");
  case CL_PROGRAM_IL:
    return A.giveBytes(P->Text.data(),
                       P->From == Origin::IL ? P->Text.size() : 0);
  case CL_PROGRAM_BINARY_SIZES: {
    SmallVector<size_t> Sizes;
    for (const DeviceBuild &B : P->Builds)
      Sizes.push_back(encodeBuild(B).size());
    return A.giveList<size_t>(Sizes);
  }
  case CL_PROGRAM_BINARIES:
    return giveBinaries(*P, A);
  case CL_PROGRAM_NUM_KERNELS:
  case CL_PROGRAM_KERNEL_NAMES:
    return giveKernels(*P, Name, A);
  case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
  case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
    return P->getRunnableCode() ? A.give<cl_bool>(CL_FALSE)
                                : CL_INVALID_PROGRAM_EXECUTABLE;
  default:
    return Driver.clGetProgramInfo(P->Executable ? P->Executable : Handle, Name,
                                   Room, Value, Size);
  }
}

static cl_int CL_API_CALL getBuildInfo(cl_program Handle, cl_device_id Device,
                                       cl_program_build_info Name, size_t Room,
                                       void *Value, size_t *Size) {
  ProgramPtr P = findProgram(Handle);
  if (!P)
    return Driver.clGetProgramBuildInfo(Handle, Device, Name, Room, Value,
                                        Size);
  Answer A{Room, Value, Size};
  Program::Guard Lock(P->Mutex);
  const DeviceBuild *B = P->findBuild(Device);
  if (!B)
    return CL_INVALID_DEVICE;
  switch (Name) {
  case CL_PROGRAM_BUILD_STATUS:
    return A.give(B->Status);
  case CL_PROGRAM_BUILD_OPTIONS:
    return A.giveText(B->Options);
  case CL_PROGRAM_BUILD_LOG:
    return A.giveText(B->Log);
  case CL_PROGRAM_BINARY_TYPE:
    return A.give<cl_program_binary_type>(
        B->Code ? to_underlying(B->Code->Kind) : CL_PROGRAM_BINARY_TYPE_NONE);
  case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
    return A.give<size_t>(B->Code ? B->Code->GlobalBytes : 0);
  default:
    return Driver.clGetProgramBuildInfo(P->Executable ? P->Executable : Handle,
                                        Device, Name, Room, Value, Size);
  }
}

void opencl::interceptProgramQueries(cl_icd_dispatch &Table) {
  Table.clGetProgramInfo = getProgramInfo;
  Table.clGetProgramBuildInfo = getBuildInfo;
}
