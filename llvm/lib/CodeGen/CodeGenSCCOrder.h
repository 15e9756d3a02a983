//===- CodeGenSCCOrder.h - Generate callees first ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_CODEGEN_CODEGENSCCORDER_H
#define LLVM_LIB_CODEGEN_CODEGENSCCORDER_H

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/CallGraphSCCPass.h"
#include "llvm/IR/Module.h"

namespace llvm {

/// Makes the function passes that follow it run bottom-up over the call graph.
struct CodeGenSCCOrder : DummyCGSCCPass {
  using DummyCGSCCPass::doInitialization;

  /// The walk starts from the external caller, and would leave an internal
  /// function that nothing calls without machine code.
  bool doInitialization(CallGraph &Graph) override {
    CallGraphNode *External = Graph.getExternalCallingNode();
    df_iterator_default_set<CallGraphNode *> Reached;
    for (CallGraphNode *Node : depth_first_ext(External, Reached))
      (void)Node;
    for (const Function &F : Graph.getModule())
      if (!F.isDeclaration() && !Reached.contains(Graph[&F]))
        External->addCalledFunction(nullptr, Graph[&F]);
    return false;
  }
};

} // namespace llvm

#endif // LLVM_LIB_CODEGEN_CODEGENSCCORDER_H
