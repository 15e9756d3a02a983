//===- Creation.cpp - Making and releasing programs -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "API.h"
#include "Program.h"
#include "SPIRV.h"

using namespace llvm;
using namespace llvm::opencl;

static cl_program CL_API_CALL createWithSource(cl_context Context,
                                               cl_uint Count,
                                               const char **Strings,
                                               const size_t *Lengths,
                                               cl_int *Status) {
  std::vector<cl_device_id> Devices = getServedDevices(Context);
  if (Devices.empty())
    return Driver.clCreateProgramWithSource(Context, Count, Strings, Lengths,
                                            Status);
  if (!Count || !Strings || is_contained(ArrayRef(Strings, Count), nullptr))
    return refuse(CL_INVALID_VALUE, Status);
  ProgramPtr P = makeProgram(Context, Origin::Source, Devices, Status);
  if (!P)
    return nullptr;
  for (cl_uint I = 0; I < Count; ++I) {
    StringRef Part = Lengths && Lengths[I] ? StringRef(Strings[I], Lengths[I])
                                           : StringRef(Strings[I]);
    // Each string may be the text of a file, with a byte order mark. Clang
    // takes one only at the start of the whole source.
    if (!P->Text.empty())
      Part.consume_front("\xEF\xBB\xBF");
    P->Text += Part;
  }
  erase(P->Text, '\0');
  return registerProgram(std::move(P));
}

static bool isConsumableIL(const DeviceProfile &Device, StringRef IL) {
  std::optional<SPIRVSummary> Summary =
      expectedToStdOptional(SPIRVSummary::read(IL));
  if (!Summary || Summary->AddressBits != Device.AddressBits)
    return false;
  if (judgeModule(Device, IL) == Verdict::Valid)
    return true;
  // Drivers accept much IL that spirv-val refuses. The driver only gets the
  // linker's output, so the IL is good enough if the linker can read it.
  auto Code = std::make_shared<DeviceCode>();
  Code->Code = IL;
  return linkCode(Device, {Code}, BinaryKind::Object).Code != nullptr;
}

static cl_program CL_API_CALL createWithIL(cl_context Context, const void *IL,
                                           size_t Length, cl_int *Status) {
  std::vector<cl_device_id> Devices = getServedDevices(Context);
  if (Devices.empty())
    return Driver.clCreateProgramWithIL(Context, IL, Length, Status);
  if (!IL || !Length)
    return refuse(CL_INVALID_VALUE, Status);
  StringRef Bytes(static_cast<const char *>(IL), Length);
  // A driver may have an IL of its own.
  if (!SPIRVSummary::hasMagic(Bytes))
    return Driver.clCreateProgramWithIL(Context, IL, Length, Status);
  if (!isConsumableIL(DeviceProfile(Devices.front()), Bytes))
    return refuse(CL_INVALID_VALUE, Status);
  ProgramPtr P = makeProgram(Context, Origin::IL, Devices, Status);
  if (!P)
    return nullptr;
  P->Text = P->SpecializedIL = Bytes;
  return registerProgram(std::move(P));
}

/// The code in \p Bytes: null if they are damaged or not for this device, and
/// nothing if they are in no format of ours.
static std::optional<CodePtr> loadBinary(const DeviceProfile &Device,
                                         StringRef Bytes) {
  DeviceCode Code;
  if (Binary::hasMagic(Bytes)) {
    if (errorToBool(Binary::decode(Bytes).moveInto<Binary>(Code)) ||
        Code.AddressBits != Device.AddressBits)
      return nullptr;
  } else if (Binary::isBitcode(Bytes) || SPIRVSummary::hasMagic(Bytes)) {
    Verdict V = judgeModule(Device, Bytes);
    if (V == Verdict::ForAnotherTarget)
      return std::nullopt;
    if (V == Verdict::Invalid)
      return nullptr;
    Code.Code = Bytes;
    Code.IsBare = true;
  } else {
    return std::nullopt;
  }
  if (SPIRVSummary::hasMagic(Code.Code)) {
    std::optional<SPIRVSummary> Summary =
        expectedToStdOptional(SPIRVSummary::read(Code.Code));
    if (!Summary || Summary->AddressBits != Device.AddressBits ||
        (!Code.IsBare && Summary->Version > Device.SPIRVVersion))
      return nullptr;
    if (Summary->HasKernels && Summary->Imports.empty())
      Code.Kind = BinaryKind::Executable;
  }
  return std::make_shared<DeviceCode>(std::move(Code));
}

static cl_program CL_API_CALL
createWithBinary(cl_context Context, cl_uint Count, const cl_device_id *List,
                 const size_t *Lengths, const unsigned char **Binaries,
                 cl_int *Statuses, cl_int *Status) {
  auto PassOn = [&] {
    return Driver.clCreateProgramWithBinary(Context, Count, List, Lengths,
                                            Binaries, Statuses, Status);
  };
  std::vector<cl_device_id> Served = getServedDevices(Context);
  if (Served.empty())
    return PassOn();
  if (!Count || !List || !Lengths || !Binaries)
    return refuse(CL_INVALID_VALUE, Status);
  ArrayRef Devices(List, Count);
  for (cl_device_id Device : Devices)
    if (!is_contained(Served, Device) || count(Devices, Device) > 1)
      return refuse(CL_INVALID_DEVICE, Status);

  std::vector<CodePtr> Codes(Count);
  std::vector<cl_int> Results(Count, CL_INVALID_VALUE);
  cl_uint Foreign = 0;
  for (cl_uint I = 0; I < Count; ++I) {
    if (!Lengths[I] || !Binaries[I])
      continue;
    std::optional<CodePtr> Code =
        loadBinary(DeviceProfile(Devices[I]),
                   {reinterpret_cast<const char *>(Binaries[I]), Lengths[I]});
    Foreign += !Code;
    Codes[I] = Code.value_or(nullptr);
    Results[I] = Codes[I] ? CL_SUCCESS : CL_INVALID_BINARY;
  }
  if (Foreign == Count)
    return PassOn();
  if (Statuses)
    copy(Results, Statuses);
  for (cl_int Problem : {CL_INVALID_VALUE, CL_INVALID_BINARY})
    if (is_contained(Results, Problem))
      return refuse(Problem, Status);

  ProgramPtr P = makeProgram(Context, Origin::Binary, Devices, Status);
  if (!P)
    return nullptr;
  for (auto [Build, Code] : zip_equal(P->Builds, Codes))
    Build.Code = Code;
  return registerProgram(std::move(P));
}

static cl_int CL_API_CALL setSpecializationConstant(cl_program Handle,
                                                    cl_uint Id, size_t Size,
                                                    const void *Value) {
  ProgramPtr P = findProgram(Handle);
  if (!P)
    return Driver.clSetProgramSpecializationConstant(Handle, Id, Size, Value);
  if (P->From != Origin::IL)
    return CL_INVALID_PROGRAM;
  SPIRVSummary Summary = cantFail(SPIRVSummary::read(P->Text));
  auto It = Summary.SpecConstants.find(Id);
  if (It == Summary.SpecConstants.end())
    return CL_INVALID_SPEC_ID;
  if (!Value || Size != It->second.Size)
    return CL_INVALID_VALUE;
  Program::Guard Lock(P->Mutex);
  specialize(P->SpecializedIL, It->second,
             {static_cast<const char *>(Value), Size});
  return CL_SUCCESS;
}

static cl_int CL_API_CALL retainProgram(cl_program Handle) {
  return countReferences(Handle, 1) ? CL_SUCCESS
                                    : Driver.clRetainProgram(Handle);
}

static cl_int CL_API_CALL releaseProgram(cl_program Handle) {
  return countReferences(Handle, -1) ? CL_SUCCESS
                                     : Driver.clReleaseProgram(Handle);
}

/// The driver's clCreateProgramWithILKHR would make a program that the layer
/// does not know of, so the application gets the layer's function in its place.
static void *CL_API_CALL getExtensionFunction(cl_platform_id Platform,
                                              const char *Name) {
  void *Function =
      Driver.clGetExtensionFunctionAddressForPlatform(Platform, Name);
  if (!Function || StringRef(Name) != "clCreateProgramWithILKHR")
    return Function;
  // Before OpenCL 2.1 the driver has no clCreateProgramWithIL for createWithIL
  // to fall back on, and the layer serves none of its devices.
  std::string Version =
      queryText(Driver.clGetPlatformInfo, Platform, CL_PLATFORM_VERSION);
  return Version < "OpenCL 2.1" ? Function
                                : reinterpret_cast<void *>(createWithIL);
}

void opencl::interceptCreation(cl_icd_dispatch &Table) {
  Table.clCreateProgramWithSource = createWithSource;
  Table.clCreateProgramWithIL = createWithIL;
  Table.clCreateProgramWithBinary = createWithBinary;
  Table.clSetProgramSpecializationConstant = setSpecializationConstant;
  Table.clRetainProgram = retainProgram;
  Table.clReleaseProgram = releaseProgram;
  Table.clGetExtensionFunctionAddressForPlatform = getExtensionFunction;
}
