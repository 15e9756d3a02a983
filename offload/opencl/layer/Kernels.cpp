//===- Kernels.cpp - Kernels of the layer's programs ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel is the driver's, so setting its arguments and launching it do not
// pass through the layer. We know it in order to keep its program alive and
// unchanged, and to answer what SPIR-V does not tell the driver.
//
//===----------------------------------------------------------------------===//

#include "API.h"
#include "Program.h"

#include "llvm/ADT/StringSwitch.h"

#include <map>

using namespace llvm;
using namespace llvm::opencl;

namespace {
struct KernelEntry {
  ProgramPtr Owner;
  /// Points into the code of Owner, which cannot change while it has kernels.
  const KernelInfo *Info;
  cl_uint References = 1;
};

struct KernelRegistry {
  std::mutex Mutex;
  std::map<cl_kernel, KernelEntry> Entries;
};
} // namespace

static KernelRegistry &Kernels = *new KernelRegistry;

static std::optional<KernelEntry> findKernel(cl_kernel Handle) {
  std::lock_guard<std::mutex> Lock(Kernels.Mutex);
  auto It = Kernels.Entries.find(Handle);
  return It == Kernels.Entries.end() ? std::nullopt : std::optional(It->second);
}

static cl_kernel registerKernel(cl_kernel Handle, const ProgramPtr &Owner,
                                const KernelInfo &Info) {
  if (!Handle)
    return nullptr;
  Program::Guard OwnerLock(Owner->Mutex);
  ++Owner->LiveKernels;
  countReferences(Owner->Handle, 1);
  std::lock_guard<std::mutex> Lock(Kernels.Mutex);
  Kernels.Entries[Handle] = {Owner, &Info};
  return Handle;
}

static cl_int CL_API_CALL retainKernel(cl_kernel Handle) {
  {
    std::lock_guard<std::mutex> Lock(Kernels.Mutex);
    if (auto It = Kernels.Entries.find(Handle); It != Kernels.Entries.end())
      ++It->second.References;
  }
  return Driver.clRetainKernel(Handle);
}

static cl_int CL_API_CALL releaseKernel(cl_kernel Handle) {
  // Erase the entry before the driver releases the kernel. After that, another
  // thread may get the same handle for a new kernel.
  ProgramPtr Owner;
  {
    std::lock_guard<std::mutex> Lock(Kernels.Mutex);
    auto It = Kernels.Entries.find(Handle);
    if (It != Kernels.Entries.end() && !--It->second.References) {
      Owner = std::move(It->second.Owner);
      Kernels.Entries.erase(It);
    }
  }
  cl_int Status = Driver.clReleaseKernel(Handle);
  if (Owner) {
    Program::Guard Lock(Owner->Mutex);
    --Owner->LiveKernels;
    countReferences(Owner->Handle, -1);
  }
  return Status;
}

static const KernelInfo *findInfo(const Binary &Code, StringRef Name) {
  auto It = find_if(Code.Kernels,
                    [&](const KernelInfo &K) { return K.Name == Name; });
  return It == Code.Kernels.end() ? nullptr : &*It;
}

/// Whether each device that \p P is built for has this kernel, and the same.
static bool isDefinedAlike(const Program &P, const KernelInfo &Kernel) {
  return all_of(P.Builds, [&](const DeviceBuild &B) {
    if (!B.isRunnable())
      return true;
    const KernelInfo *Other = findInfo(*B.Code, Kernel.Name);
    return Other && Other->Signature == Kernel.Signature;
  });
}

static cl_kernel CL_API_CALL createKernel(cl_program Handle, const char *Name,
                                          cl_int *Status) {
  ProgramPtr P = findProgram(Handle);
  if (!P)
    return Driver.clCreateKernel(Handle, Name, Status);
  if (!Name)
    return refuse(CL_INVALID_VALUE, Status);
  Program::Guard Lock(P->Mutex);
  if (!P->getRunnableCode())
    return refuse(CL_INVALID_PROGRAM_EXECUTABLE, Status);
  for (const DeviceBuild &B : P->Builds) {
    const KernelInfo *Info = B.isRunnable() ? findInfo(*B.Code, Name) : nullptr;
    if (!Info)
      continue;
    if (!isDefinedAlike(*P, *Info))
      return refuse(CL_INVALID_KERNEL_DEFINITION, Status);
    return registerKernel(Driver.clCreateKernel(P->Executable, Name, Status), P,
                          *Info);
  }
  return refuse(CL_INVALID_KERNEL_NAME, Status);
}

static cl_int CL_API_CALL createAllKernels(cl_program Handle, cl_uint Room,
                                           cl_kernel *Result, cl_uint *Count) {
  ProgramPtr P = findProgram(Handle);
  if (!P)
    return Driver.clCreateKernelsInProgram(Handle, Room, Result, Count);
  Program::Guard Lock(P->Mutex);
  CodePtr Code = P->getRunnableCode();
  if (!Code)
    return CL_INVALID_PROGRAM_EXECUTABLE;
  std::vector<const char *> Names;
  for (const KernelInfo &Info : Code->Kernels)
    if (isDefinedAlike(*P, Info))
      Names.push_back(Info.Name.c_str());
  if (Result && Room < Names.size())
    return CL_INVALID_VALUE;
  for (size_t I = 0; Result && I < Names.size(); ++I) {
    cl_int Status;
    Result[I] = createKernel(Handle, Names[I], &Status);
    if (!Result[I]) {
      std::for_each(Result, Result + I, releaseKernel);
      return Status;
    }
  }
  if (Count)
    *Count = Names.size();
  return CL_SUCCESS;
}

static cl_kernel CL_API_CALL cloneKernel(cl_kernel Handle, cl_int *Status) {
  cl_kernel Clone = Driver.clCloneKernel(Handle, Status);
  std::optional<KernelEntry> K = findKernel(Handle);
  return K ? registerKernel(Clone, K->Owner, *K->Info) : Clone;
}

static cl_int CL_API_CALL getKernelInfo(cl_kernel Handle, cl_kernel_info Name,
                                        size_t Room, void *Value,
                                        size_t *Size) {
  Answer A{Room, Value, Size};
  std::optional<KernelEntry> K = findKernel(Handle);
  if (K && Name == CL_KERNEL_PROGRAM)
    return A.give(K->Owner->Handle);
  if (K && Name == CL_KERNEL_ATTRIBUTES)
    return A.giveText(K->Owner->From == Origin::IL ? "" : K->Info->Attributes);
  return Driver.clGetKernelInfo(Handle, Name, Room, Value, Size);
}

static cl_kernel_arg_type_qualifier getQualifiers(StringRef Words) {
  return (Words.contains("const") ? CL_KERNEL_ARG_TYPE_CONST : 0) |
         (Words.contains("restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
         (Words.contains("volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0) |
         (Words.contains("pipe") ? CL_KERNEL_ARG_TYPE_PIPE : 0);
}

static cl_int giveArgumentInfo(const ArgumentInfo &Info,
                               cl_kernel_arg_info Name, const Answer &A) {
  switch (Name) {
  case CL_KERNEL_ARG_ADDRESS_QUALIFIER: {
    // In the order of SPIR's address spaces.
    static constexpr cl_kernel_arg_address_qualifier Spaces[] = {
        CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL,
        CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_LOCAL};
    return A.give(
        Spaces[Info.AddressSpace < std::size(Spaces) ? Info.AddressSpace : 0]);
  }
  case CL_KERNEL_ARG_ACCESS_QUALIFIER:
    return A.give(StringSwitch<cl_kernel_arg_access_qualifier>(Info.Access)
                      .Case("read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY)
                      .Case("write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY)
                      .Case("read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE)
                      .Default(CL_KERNEL_ARG_ACCESS_NONE));
  case CL_KERNEL_ARG_TYPE_NAME:
    return A.giveText(Info.Type);
  case CL_KERNEL_ARG_TYPE_QUALIFIER:
    return A.give(getQualifiers(Info.Qualifiers));
  case CL_KERNEL_ARG_NAME:
    return A.giveText(Info.Name);
  default:
    return CL_INVALID_VALUE;
  }
}

static cl_int CL_API_CALL getArgumentInfo(cl_kernel Handle, cl_uint Index,
                                          cl_kernel_arg_info Name, size_t Room,
                                          void *Value, size_t *Size) {
  std::optional<KernelEntry> K = findKernel(Handle);
  if (!K)
    return Driver.clGetKernelArgInfo(Handle, Index, Name, Room, Value, Size);
  if (Index < K->Info->Arguments.size())
    return giveArgumentInfo(K->Info->Arguments[Index], Name,
                            {Room, Value, Size});
  return Index < queryValue<cl_uint>(Driver.clGetKernelInfo, Handle,
                                     CL_KERNEL_NUM_ARGS)
             ? CL_KERNEL_ARG_INFO_NOT_AVAILABLE
             : CL_INVALID_ARG_INDEX;
}

void opencl::interceptKernels(cl_icd_dispatch &Table) {
  Table.clCreateKernel = createKernel;
  Table.clCreateKernelsInProgram = createAllKernels;
  Table.clCloneKernel = cloneKernel;
  Table.clRetainKernel = retainKernel;
  Table.clReleaseKernel = releaseKernel;
  Table.clGetKernelInfo = getKernelInfo;
  Table.clGetKernelArgInfo = getArgumentInfo;
}
