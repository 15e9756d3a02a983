//===- CGOpenMPIndirectCalls.h - Calls through host addresses ---*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An object that the host made points to the host's virtual table, and a mapped
// function pointer holds a host address. So a GPU looks each up before it uses
// it, in a table that the runtime fills when it loads an image.
//
// For a class, the host has an entry with its virtual table. The device has a
// table of the same name and layout, in which every function is one that traps.
// A unit that has a slot's real function defines the variable TABLE_SLOT, and
// the runtime copies that into the slot. So no unit needs all of a class's
// functions, and those that only the host calls need not compile for a device.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPINDIRECTCALLS_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPINDIRECTCALLS_H

namespace llvm {
class PassBuilder;
class Value;
} // namespace llvm

namespace clang {
class CXXRecordDecl;

namespace CodeGen {
class CodeGenFunction;
class CodeGenModule;

/// On a GPU, the device's counterpart of \p Pointer, which points to a function
/// or else into the virtual table of a \p Class. Elsewhere, \p Pointer.
llvm::Value *emitDeviceLookup(CodeGenFunction &CGF, llvm::Value *Pointer,
                              const CXXRecordDecl *Class = nullptr);

/// Emit the entries on the host, and the tables and slots on a GPU. Returns
/// whether that may have left functions to emit, after which it must run again.
bool emitDeviceVirtualTables(CodeGenModule &CGM);

/// Have the optimizer drop the lookups of addresses that it finds to be the
/// device's own, so that their calls become direct.
void registerDeviceLookupFolding(llvm::PassBuilder &Builder);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPINDIRECTCALLS_H
