//===- Device.cpp - What a device takes -----------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"

#include "llvm/ADT/StringExtras.h"

#include <atomic>
#include <cstdio>

using namespace llvm;
using namespace llvm::opencl;

static constexpr unsigned NewestSPIRV = 16;

template <typename T> static T getValue(cl_device_id D, cl_device_info Name) {
  return queryValue<T>(Driver.clGetDeviceInfo, D, Name);
}

static std::string getText(cl_device_id D, cl_device_info Name) {
  return queryText(Driver.clGetDeviceInfo, D, Name);
}

static std::vector<std::string> getWords(cl_device_id D, cl_device_info Name) {
  std::string Text = getText(D, Name);
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  return {Words.begin(), Words.end()};
}

/// Read "<Prefix><major>.<minor>". Anything else is version zero.
static unsigned parseVersion(StringRef Text, StringRef Prefix) {
  unsigned Major, Minor;
  if (!Text.consume_front(Prefix) || Text.consumeInteger(10, Major) ||
      !Text.consume_front(".") || Text.consumeInteger(10, Minor))
    return 0;
  return Major * 10 + Minor;
}

static unsigned getSPIRVVersion(cl_device_id Device) {
  // SPIR's layout is little-endian. Before OpenCL 2.1, IL goes through an
  // extension function that the dispatch table does not have.
  if (!getValue<cl_bool>(Device, CL_DEVICE_ENDIAN_LITTLE) ||
      parseVersion(getText(Device, CL_DEVICE_VERSION), "OpenCL ") < 21)
    return 0;
  unsigned Newest = 0;
  for (const std::string &IL : getWords(Device, CL_DEVICE_IL_VERSION))
    Newest = std::max(Newest, parseVersion(IL, "SPIR-V_"));
  return std::min(Newest, NewestSPIRV);
}

DeviceProfile::DeviceProfile(cl_device_id Device)
    : Version(parseVersion(getText(Device, CL_DEVICE_VERSION), "OpenCL ")),
      SPIRVVersion(getSPIRVVersion(Device)),
      AddressBits(getValue<cl_uint>(Device, CL_DEVICE_ADDRESS_BITS)),
      HasImages(getValue<cl_bool>(Device, CL_DEVICE_IMAGE_SUPPORT)),
      IsEmbedded(getText(Device, CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE"),
      RoundsDivisionCorrectly(
          getValue<cl_device_fp_config>(Device, CL_DEVICE_SINGLE_FP_CONFIG) &
          CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
      HasFMA(getValue<cl_device_fp_config>(Device, CL_DEVICE_SINGLE_FP_CONFIG) &
             CL_FP_FMA),
      HasUnevenGroups(
          Version < 30 ||
          getValue<cl_bool>(Device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)),
      MaxGlobalVariableSize(
          getValue<size_t>(Device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)),
      Extensions(getWords(Device, CL_DEVICE_EXTENSIONS)) {
  unsigned Compatible =
      parseVersion(getText(Device, CL_DEVICE_OPENCL_C_VERSION), "OpenCL C ");
  for (unsigned Language : {10, 11, 12, 20})
    if (Language <= Compatible)
      LanguageVersions.push_back(Language);
  if (Version < 30)
    return;
  auto GetNames = [&](cl_device_info Name) {
    return queryList<cl_name_version>(Driver.clGetDeviceInfo, Device, Name);
  };
  for (const cl_name_version &C : GetNames(CL_DEVICE_OPENCL_C_ALL_VERSIONS))
    LanguageVersions.push_back(CL_VERSION_MAJOR(C.version) * 10 +
                               CL_VERSION_MINOR(C.version));
  for (const cl_name_version &Feature : GetNames(CL_DEVICE_OPENCL_C_FEATURES))
    Features.emplace_back(Feature.name);
}

bool DeviceProfile::operator==(const DeviceProfile &Other) const {
  auto Tie = [](const DeviceProfile &P) {
    return std::tie(P.Version, P.SPIRVVersion, P.AddressBits, P.HasImages,
                    P.IsEmbedded, P.RoundsDivisionCorrectly, P.HasFMA,
                    P.HasUnevenGroups, P.MaxGlobalVariableSize,
                    P.LanguageVersions, P.Extensions, P.Features);
  };
  return Tie(*this) == Tie(Other);
}

std::vector<std::string> DeviceProfile::getSPIRVExtensions() const {
  // Each of these OpenCL extensions obliges the driver to take the SPIR-V one.
  static constexpr std::pair<StringRef, StringRef> Implied[] = {
      {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_add"},
      {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_min_max"},
      {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float16_add"},
      {"cl_intel_spirv_media_block_io", "SPV_INTEL_media_block_io"},
      {"cl_intel_spirv_subgroups", "SPV_INTEL_subgroups"},
      {"cl_khr_expect_assume", "SPV_KHR_expect_assume"},
      {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions"},
      {"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product"},
      {"cl_khr_kernel_clock", "SPV_KHR_shader_clock"},
      {"cl_khr_spirv_no_integer_wrap_decoration",
       "SPV_KHR_no_integer_wrap_decoration"},
      {"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate"},
      {"cl_khr_work_group_uniform_arithmetic",
       "SPV_KHR_uniform_group_instructions"},
      // cl_intel_subgroups does not promise its SPIR-V extension, but its
      // functions cannot be translated without that.
      {"cl_intel_subgroups", "SPV_INTEL_subgroups"},
  };
  std::vector<std::string> Result;
  for (auto [OpenCL, SPIRV] : Implied)
    if (is_contained(Extensions, OpenCL))
      Result.push_back(SPIRV.str());
  return Result;
}

std::vector<cl_device_id> opencl::getServedDevices(cl_context Context) {
  auto Devices = queryList<cl_device_id>(Driver.clGetContextInfo, Context,
                                         CL_CONTEXT_DEVICES);
  for (cl_device_id Device : Devices) {
    if (getSPIRVVersion(Device))
      continue;
    static std::atomic<bool> Said;
    if (!Said.exchange(true))
      std::fprintf(stderr,
                   "OpenCL link layer: '%s' takes no SPIR-V, so its programs "
                   "are passed through to the driver\n",
                   getText(Device, CL_DEVICE_NAME).c_str());
    return {};
  }
  return Devices;
}
