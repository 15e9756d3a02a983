//===- Builds.cpp - Compile, link and build -------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each call does its work before it returns, and calls back last of all, when
// the program is in its final state and no lock is held.
//
//===----------------------------------------------------------------------===//

#include "API.h"
#include "DriverLink.h"
#include "Program.h"

#include "llvm/ADT/ScopeExit.h"

using namespace llvm;
using namespace llvm::opencl;

namespace {
/// The parameters that clBuildProgram, clCompileProgram and clLinkProgram
/// share.
struct Request {
  cl_uint NumDevices;
  const cl_device_id *DeviceList;
  const char *Options;
  void(CL_CALLBACK *Callback)(cl_program, void *);
  void *UserData;
  std::vector<cl_device_id> Devices = {};

  /// Check the parameters, and fill in Devices.
  cl_int resolve(ArrayRef<cl_device_id> Known) {
    if (!NumDevices != !DeviceList || (UserData && !Callback))
      return CL_INVALID_VALUE;
    for (cl_device_id Device :
         NumDevices ? ArrayRef(DeviceList, NumDevices) : Known) {
      if (!is_contained(Known, Device))
        return CL_INVALID_DEVICE;
      if (!is_contained(Devices, Device))
        Devices.push_back(Device);
    }
    return CL_SUCCESS;
  }

  void notify(cl_program P) const {
    if (Callback)
      Callback(P, UserData);
  }
};

using Inputs = std::vector<CodePtr>;
using Step = function_ref<Outcome(const DeviceProfile &, const Inputs &)>;
} // namespace

/// Call \p Run for each device. Devices with equal profiles and inputs share
/// the outcome of one call.
static std::vector<Outcome> runOnDevices(ArrayRef<cl_device_id> Devices,
                                         ArrayRef<Inputs> DeviceInputs,
                                         Step Run) {
  std::vector<DeviceProfile> Profiles(Devices.begin(), Devices.end());
  std::vector<Outcome> Outcomes;
  for (size_t I = 0; I < Devices.size(); ++I) {
    size_t Alike = 0;
    while (!(Profiles[Alike] == Profiles[I]) ||
           DeviceInputs[Alike] != DeviceInputs[I])
      ++Alike;
    Outcomes.push_back(Alike < I ? Outcomes[Alike]
                                 : Run(Profiles[I], DeviceInputs[I]));
  }
  return Outcomes;
}

static CodePtr getILCode(Program &P, std::vector<std::string> DriverOptions) {
  Program::Guard Lock(P.Mutex);
  auto Code = std::make_shared<DeviceCode>();
  Code->Code = P.SpecializedIL;
  Code->DriverOptions = std::move(DriverOptions);
  return Code;
}

static bool driverTakesOption(cl_context Context, ArrayRef<cl_device_id> On,
                              const std::string &Option) {
  ProgramPtr Empty = makeProgram(Context, Origin::Source, On, nullptr);
  return Empty && Driver.clCompileProgram(Empty->Handle, On.size(), On.data(),
                                          Option.c_str(), 0, nullptr, nullptr,
                                          nullptr, nullptr) == CL_SUCCESS;
}

/// What a compile or a build of \p P starts from, unless that is source.
static std::vector<Inputs> getOwnInputs(Program &P, const Request &R,
                                        const CompileOptions &Options) {
  if (P.From == Origin::Source)
    return std::vector<Inputs>(R.Devices.size());
  if (P.From == Origin::IL)
    return {R.Devices.size(), {getILCode(P, Options.ForDriver)}};
  Program::Guard Lock(P.Mutex);
  std::vector<Inputs> Result;
  for (cl_device_id Device : R.Devices) {
    CodePtr Code = P.findBuild(Device)->Code;
    // Bare bitcode or SPIR-V takes the options of this build. A binary in the
    // layer's format keeps those that it was made with.
    if (Code->IsBare) {
      auto Copy = std::make_shared<DeviceCode>(*Code);
      Copy->DriverOptions = Options.ForDriver;
      Code = Copy;
    }
    Result.push_back({Code});
  }
  return Result;
}

/// Turn \p P's own source, IL or binary into an object or an executable.
static cl_int translateProgram(Program &P, const Request &R, BinaryKind Kind,
                               ArrayRef<EmbeddedHeader> Headers) {
  bool IsBuild = Kind == BinaryKind::Executable;
  if (cl_int Status = P.begin(R.Devices, R.Options))
    return Status;
  Expected<CompileOptions> Options =
      CompileOptions::parse(R.Options, [&](const std::string &Option) {
        return driverTakesOption(P.Context, R.Devices, Option);
      });
  if (!Options) {
    Outcome Refusal{nullptr, "error: " + toString(Options.takeError()) + "\n"};
    P.finish(R.Devices, std::vector<Outcome>(R.Devices.size(), Refusal));
    return IsBuild ? CL_INVALID_BUILD_OPTIONS : CL_INVALID_COMPILER_OPTIONS;
  }

  auto Translate = [&](const DeviceProfile &Device, const Inputs &In) {
    if (!In.empty())
      return In[0]->isReadyToRun() ? Outcome{In[0], ""}
                                   : linkCode(Device, In, Kind);
    Outcome Object = compileSource(Device, P.Text, Headers, *Options);
    if (!IsBuild || !Object.Code)
      return Object;
    Outcome Linked = linkCode(Device, Object.Code, Kind);
    return Outcome{Linked.Code, Object.Log + Linked.Log};
  };
  std::vector<Outcome> Outcomes =
      runOnDevices(R.Devices, getOwnInputs(P, R, *Options), Translate);
  bool Succeeded;
  {
    Program::Guard Lock(P.Mutex);
    P.Headers = Headers;
    Succeeded = P.finish(R.Devices, Outcomes);
  }
  R.notify(P.Handle);
  if (Succeeded)
    return CL_SUCCESS;
  return IsBuild ? CL_BUILD_PROGRAM_FAILURE : CL_COMPILE_PROGRAM_FAILURE;
}

static cl_int CL_API_CALL
buildProgram(cl_program Handle, cl_uint NumDevices, const cl_device_id *Devices,
             const char *Options,
             void(CL_CALLBACK *Callback)(cl_program, void *), void *UserData) {
  ProgramPtr P = findProgram(Handle);
  if (!P)
    return Driver.clBuildProgram(Handle, NumDevices, Devices, Options, Callback,
                                 UserData);
  Request R{NumDevices, Devices, Options, Callback, UserData};
  if (cl_int Status = R.resolve(P->Devices))
    return Status;
  if (P->From == Origin::Link)
    return CL_INVALID_OPERATION;
  return translateProgram(*P, R, BinaryKind::Executable, {});
}

static cl_int CL_API_CALL compileProgram(
    cl_program Handle, cl_uint NumDevices, const cl_device_id *Devices,
    const char *Options, cl_uint NumHeaders, const cl_program *HeaderPrograms,
    const char **HeaderNames, void(CL_CALLBACK *Callback)(cl_program, void *),
    void *UserData) {
  ProgramPtr P = findProgram(Handle);
  if (!P)
    return Driver.clCompileProgram(Handle, NumDevices, Devices, Options,
                                   NumHeaders, HeaderPrograms, HeaderNames,
                                   Callback, UserData);
  Request R{NumDevices, Devices, Options, Callback, UserData};
  if (cl_int Status = R.resolve(P->Devices))
    return Status;
  if (P->From != Origin::Source && P->From != Origin::IL)
    return CL_INVALID_OPERATION;
  if (P->From == Origin::IL)
    return translateProgram(*P, R, BinaryKind::Object, {});

  if (!NumHeaders != !HeaderPrograms || !NumHeaders != !HeaderNames)
    return CL_INVALID_VALUE;
  std::vector<EmbeddedHeader> Headers;
  for (cl_uint I = 0; I < NumHeaders; ++I) {
    ProgramPtr Header = findProgram(HeaderPrograms[I]);
    if (!Header)
      return CL_INVALID_PROGRAM;
    if (Header->From != Origin::Source)
      return CL_INVALID_OPERATION;
    if (!HeaderNames[I] || !*HeaderNames[I])
      return CL_INVALID_VALUE;
    Headers.push_back({HeaderNames[I], Header->Text});
  }
  return translateProgram(*P, R, BinaryKind::Object, Headers);
}

/// Gather the code that \p Programs have for \p Device. OpenCL requires that
/// either all of them have some, or none.
static cl_int gatherInputs(ArrayRef<ProgramPtr> Programs, cl_device_id Device,
                           Inputs &Result) {
  for (const ProgramPtr &P : Programs) {
    Program::Guard Lock(P->Mutex);
    const DeviceBuild *B = P->findBuild(Device);
    if (!B)
      continue;
    if (B->Status == CL_BUILD_IN_PROGRESS)
      return CL_INVALID_OPERATION;
    if (B->Code && !B->Code->isReadyToRun())
      Result.push_back(B->Code);
    else if (P->From == Origin::IL)
      Result.push_back(getILCode(*P, {}));
  }
  return Result.empty() || Result.size() == Programs.size()
             ? CL_SUCCESS
             : CL_INVALID_OPERATION;
}

/// Make the program that a link returns, whether it succeeded or not.
static cl_program finishLink(cl_context Context, const Request &R,
                             ArrayRef<cl_device_id> Linked,
                             ArrayRef<Outcome> Outcomes, cl_int *Status) {
  ProgramPtr P = makeProgram(Context, Origin::Link, R.Devices, Status);
  if (!P)
    return nullptr;
  P->begin(Linked, R.Options);
  bool Succeeded = P->finish(Linked, Outcomes);
  cl_program Handle = registerProgram(P);
  R.notify(Handle);
  return deliver(Handle, Succeeded ? CL_SUCCESS : CL_LINK_PROGRAM_FAILURE,
                 Status);
}

/// Link \p Handles, of which some are the driver's own.
static cl_program linkInDriver(cl_context Context, const Request &R,
                               std::vector<cl_program> Handles,
                               cl_int *Status) {
  std::vector<cl_program> Copies;
  auto Release =
      make_scope_exit([&] { for_each(Copies, Driver.clReleaseProgram); });
  for (auto [Index, Handle] : enumerate(Handles)) {
    ProgramPtr P = findProgram(Handle);
    if (!P)
      continue;
    Handle = recompileWithDriver(*P, R.Devices);
    if (!Handle) {
      Outcome Refusal{nullptr, "input " + std::to_string(Index) +
                                   ": error: to be linked with a binary of the "
                                   "driver's, this must be source or IL that "
                                   "the driver compiles\n"};
      return finishLink(Context, R, R.Devices,
                        std::vector<Outcome>(R.Devices.size(), Refusal),
                        Status);
    }
    Copies.push_back(Handle);
  }
  return Driver.clLinkProgram(Context, R.NumDevices, R.DeviceList, R.Options,
                              Handles.size(), Handles.data(), R.Callback,
                              R.UserData, Status);
}

static cl_program CL_API_CALL linkProgram(
    cl_context Context, cl_uint NumDevices, const cl_device_id *Devices,
    const char *OptionText, cl_uint NumInputs, const cl_program *Handles,
    void(CL_CALLBACK *Callback)(cl_program, void *), void *UserData,
    cl_int *Status) {
  std::vector<cl_device_id> Served = getServedDevices(Context);
  if (Served.empty())
    return Driver.clLinkProgram(Context, NumDevices, Devices, OptionText,
                                NumInputs, Handles, Callback, UserData, Status);
  Request R{NumDevices, Devices, OptionText, Callback, UserData};
  if (!NumInputs || !Handles)
    return refuse(CL_INVALID_VALUE, Status);
  if (cl_int Problem = R.resolve(Served))
    return refuse(Problem, Status);
  std::vector<ProgramPtr> Programs;
  for (cl_program Handle : ArrayRef(Handles, NumInputs)) {
    if (!Handle)
      return refuse(CL_INVALID_PROGRAM, Status);
    Programs.push_back(findProgram(Handle));
    if (Programs.back() && Programs.back()->Context != Context)
      return refuse(CL_INVALID_CONTEXT, Status);
  }
  if (is_contained(Programs, nullptr))
    return linkInDriver(Context, R, {Handles, Handles + NumInputs}, Status);
  std::optional<LinkOptions> Options =
      expectedToStdOptional(LinkOptions::parse(OptionText));
  if (!Options)
    return refuse(CL_INVALID_LINKER_OPTIONS, Status);

  std::vector<cl_device_id> Linked;
  std::vector<Inputs> DeviceInputs;
  for (cl_device_id Device : R.Devices) {
    Inputs In;
    if (cl_int Problem = gatherInputs(Programs, Device, In))
      return refuse(Problem, Status);
    if (In.empty())
      continue;
    Linked.push_back(Device);
    DeviceInputs.push_back(std::move(In));
  }
  if (Linked.empty())
    return refuse(CL_INVALID_OPERATION, Status);
  BinaryKind Kind =
      Options->CreateLibrary ? BinaryKind::Library : BinaryKind::Executable;
  auto Link = [&](const DeviceProfile &Device, const Inputs &In) {
    return linkCode(Device, In, Kind, *Options);
  };
  return finishLink(Context, R, Linked,
                    runOnDevices(Linked, DeviceInputs, Link), Status);
}

void opencl::interceptBuilds(cl_icd_dispatch &Table) {
  Table.clBuildProgram = buildProgram;
  Table.clCompileProgram = compileProgram;
  Table.clLinkProgram = linkProgram;
}
