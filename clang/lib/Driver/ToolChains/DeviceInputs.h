//===- DeviceInputs.h - What only device code reads -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With OpenMP offloading, a source is preprocessed once for the host and once
// for each device, with other macros. Build tools learn what an object depends
// on from one dependency file, or from the output of -E, so those must speak
// for the devices too. Otherwise an edit under `#ifdef __NVPTX__` leaves a
// stale object in place.
//
//===----------------------------------------------------------------------===//

#ifndef CLANG_LIB_DRIVER_TOOLCHAINS_DEVICEINPUTS_H
#define CLANG_LIB_DRIVER_TOOLCHAINS_DEVICEINPUTS_H

namespace clang::driver {

class Compilation;
class JobAction;

/// Whether \p JA preprocesses for a device, and another job does for the host.
/// It must then write its dependencies to a file of its own.
bool hasHostTwin(const Compilation &C, const JobAction &JA);

/// Once all jobs of \p C have run, add what such jobs have read to the host's
/// dependency files and preprocessed output. Return false on an error.
bool addDeviceInputs(const Compilation &C);

} // namespace clang::driver

#endif // CLANG_LIB_DRIVER_TOOLCHAINS_DEVICEINPUTS_H
