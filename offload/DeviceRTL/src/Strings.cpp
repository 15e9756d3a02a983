//===- Strings.cpp - The C library's string functions ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// They are weak: a program, or a C library for the GPU, may define its own.
//
//===----------------------------------------------------------------------===//

#include "Types.h"

#pragma omp begin declare target device_type(nohost)

using ByteTy = unsigned char;

extern "C" {

[[gnu::weak]] size_t strnlen(const char *Text, size_t Limit) {
  size_t Length = 0;
  while (Length < Limit && Text[Length])
    ++Length;
  return Length;
}

[[gnu::weak]] size_t strlen(const char *Text) {
  return strnlen(Text, ~size_t(0));
}

[[gnu::weak]] int strncmp(const char *Left, const char *Right, size_t Limit) {
  for (size_t I = 0; I < Limit; ++I)
    if (Left[I] != Right[I] || !Left[I])
      return ByteTy(Left[I]) - ByteTy(Right[I]);
  return 0;
}

[[gnu::weak]] int strcmp(const char *Left, const char *Right) {
  return strncmp(Left, Right, ~size_t(0));
}

[[gnu::weak]] void *memchr(const void *Bytes, int Value, size_t Count) {
  auto *Next = static_cast<ByteTy *>(const_cast<void *>(Bytes));
  for (; Count; --Count, ++Next)
    if (*Next == ByteTy(Value))
      return Next;
  return nullptr;
}

[[gnu::weak]] char *strchr(const char *Text, int Value) {
  return static_cast<char *>(memchr(Text, Value, strlen(Text) + 1));
}

[[gnu::weak]] char *strrchr(const char *Text, int Value) {
  for (size_t I = strlen(Text) + 1; I; --I)
    if (Text[I - 1] == char(Value))
      return const_cast<char *>(Text + I - 1);
  return nullptr;
}

[[gnu::weak]] char *strstr(const char *Text, const char *Part) {
  const size_t Length = strlen(Part);
  for (; strncmp(Text, Part, Length) != 0; ++Text)
    if (!*Text)
      return nullptr;
  return const_cast<char *>(Text);
}

[[gnu::weak]] size_t strspn(const char *Text, const char *Set) {
  size_t Length = 0;
  while (Text[Length] && strchr(Set, Text[Length]))
    ++Length;
  return Length;
}

[[gnu::weak]] size_t strcspn(const char *Text, const char *Set) {
  size_t Length = 0;
  while (!strchr(Set, Text[Length]))
    ++Length;
  return Length;
}

[[gnu::weak]] char *strpbrk(const char *Text, const char *Set) {
  Text += strcspn(Text, Set);
  return *Text ? const_cast<char *>(Text) : nullptr;
}

[[gnu::weak]] char *strncpy(char *To, const char *From, size_t Count) {
  const size_t Length = strnlen(From, Count);
  for (size_t I = 0; I < Count; ++I)
    To[I] = I < Length ? From[I] : '\0';
  return To;
}

[[gnu::weak]] char *strcpy(char *To, const char *From) {
  return strncpy(To, From, strlen(From) + 1);
}

[[gnu::weak]] char *strncat(char *To, const char *From, size_t Limit) {
  const size_t Length = strnlen(From, Limit);
  strncpy(To + strlen(To), From, Length)[Length] = '\0';
  return To;
}

[[gnu::weak]] char *strcat(char *To, const char *From) {
  return strncat(To, From, ~size_t(0));
}
}

#pragma omp end declare target
