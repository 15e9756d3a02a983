//===- MissingImage.h - Telling why a GPU goes unused -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_MISSING_IMAGE_H
#define OMPTARGET_MISSING_IMAGE_H

#include "Shared/APITypes.h"

struct PluginManager;

/// Given that no device takes an image of \p Desc, print a warning for each
/// kind of GPU that the machine has. Without one, the program would run on the
/// host and only look slow.
void warnOfMissingImage(PluginManager &Manager, __tgt_bin_desc &Desc);

#endif // OMPTARGET_MISSING_IMAGE_H
