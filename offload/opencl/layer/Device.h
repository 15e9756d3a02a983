//===- Device.h - What a device takes ---------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_LAYER_DEVICE_H
#define OFFLOAD_OPENCL_LAYER_DEVICE_H

#include "Driver.h"

namespace llvm::opencl {

/// All that compiling and linking depend on. Devices that are equal here share
/// the work. A version is the major number times ten, plus the minor one.
struct DeviceProfile {
  explicit DeviceProfile(cl_device_id Device);

  unsigned Version;
  /// The newest SPIR-V that the driver and the translator know; else zero.
  unsigned SPIRVVersion;
  unsigned AddressBits;
  bool HasImages;
  bool IsEmbedded;
  bool RoundsDivisionCorrectly;
  bool HasFMA;
  bool HasUnevenGroups;
  size_t MaxGlobalVariableSize;
  std::vector<unsigned> LanguageVersions;
  std::vector<std::string> Extensions;
  /// The optional features of OpenCL C 3.0.
  std::vector<std::string> Features;

  std::vector<std::string> getSPIRVExtensions() const;

  bool operator==(const DeviceProfile &Other) const;
};

/// The devices of \p Context if all of them take SPIR-V. If not, or if the
/// context is invalid, there are none, and its programs are the driver's.
std::vector<cl_device_id> getServedDevices(cl_context Context);

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_LAYER_DEVICE_H
