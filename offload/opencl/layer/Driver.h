//===- Driver.h - The layer's two neighbours --------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Calls to the driver below, and answers to the application above.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_LAYER_DRIVER_H
#define OFFLOAD_OPENCL_LAYER_DRIVER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <CL/cl_icd.h>
#include <cstring>
#include <string>
#include <vector>

namespace llvm::opencl {

/// The next layer's functions, or the loader's, which call the driver.
extern cl_icd_dispatch Driver;

/// The array that the query \p Get gives for \p Keys. It is empty on an error.
template <typename T, typename GetT, typename... KeyTs>
std::vector<T> queryList(GetT Get, KeyTs... Keys) {
  size_t Size = 0;
  if (Get(Keys..., 0, nullptr, &Size) != CL_SUCCESS || !Size)
    return {};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
  std::vector<T> Items(Size / sizeof(T));
  if (Get(Keys..., Size, static_cast<void *>(Items.data()), nullptr))
    return {};
  return Items;
}

template <typename T, typename GetT, typename... KeyTs>
T queryValue(GetT Get, KeyTs... Keys) {
  std::vector<T> Items = queryList<T>(Get, Keys...);
  return Items.empty() ? T() : Items.front();
}

template <typename GetT, typename... KeyTs>
std::string queryText(GetT Get, KeyTs... Keys) {
  std::vector<char> Text = queryList<char>(Get, Keys...);
  return StringRef(Text.data(), Text.size()).rtrim('\0').str();
}

/// The last three parameters of a query.
struct Answer {
  size_t Room;
  void *Destination;
  size_t *Size;

  cl_int giveBytes(const void *Data, size_t Bytes) const {
    if (Destination && Room < Bytes)
      return CL_INVALID_VALUE;
    if (Destination && Bytes)
      std::memcpy(Destination, Data, Bytes);
    if (Size)
      *Size = Bytes;
    return CL_SUCCESS;
  }
  template <typename T> cl_int giveList(ArrayRef<T> Items) const {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
    size_t Bytes = Items.size() * sizeof(T);
    return giveBytes(static_cast<const void *>(Items.data()), Bytes);
  }
  template <typename T> cl_int give(const T &Value) const {
    return giveList<T>(Value);
  }
  cl_int giveText(const std::string &Text) const {
    return giveBytes(Text.c_str(), Text.size() + 1);
  }
};

/// End a function that returns an object, and its status through \p Status.
template <typename T> T deliver(T Object, cl_int Code, cl_int *Status) {
  if (Status)
    *Status = Code;
  return Object;
}

inline std::nullptr_t refuse(cl_int Code, cl_int *Status) {
  return deliver(nullptr, Code, Status);
}

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_LAYER_DRIVER_H
