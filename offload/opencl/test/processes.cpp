// The application outlives the helpers, and they work in its environment.
// RUN: %build && mkdir 'a "tmp" $(dir)\' libraries
// RUN: env TMPDIR='a "tmp" $(dir)\' %t environment
// RUN: rmdir 'a "tmp" $(dir)\'

// RUN: mkdir -p own/bin own/lib && cp %layer own/lib
// RUN: ln -s %tools/clang %tools/opencl-link own/bin
// RUN: printf '#!/bin/sh\nkill -SEGV $$\n' > own/bin/llvm-spirv-19
// RUN: chmod +x own/bin/llvm-spirv-19
// RUN: env OPENCL_LAYERS=own/lib/libOpenCLLinkLayer.so %t translator

// The layer shows the application nothing but its entry points.
// RUN: llvm-nm -D --defined-only -j %layer | count 2
// RUN: llvm-readelf -d %layer | not grep libLLVM

#include "Inputs/Harness.h"

#include <csignal>

static void testEnvironment() {
  // The helpers must not take this for their library.
  writeFile("libraries/libclang-cpp.so.19.1", "broken");
  setenv("LD_LIBRARY_PATH", "libraries", 1);
  cl_program P = source("#pragma clang __debug crash\n");
  expectEqual(tryCompile(P), CL_COMPILE_PROGRAM_FAILURE);
  expectIn(logOf(P), "clang crashed");

  // The driver itself cannot build while SIGCHLD is ignored.
  std::string Executable = binaryOf(built(source(storing("3"))));
  std::signal(SIGCHLD, SIG_IGN);
  expectEqual(tryCompile(source("wrong")), CL_COMPILE_PROGRAM_FAILURE);
  P = linked({object("int f() { return 1; }"), fromIL(codeOf(Executable))},
             "-create-library");
  std::signal(SIGCHLD, SIG_DFL);
  expectEqual(run(linked({P})), 3);

  setenv("TMPDIR", "missing", 1);
  P = source("");
  expectEqual(tryCompile(P), CL_COMPILE_PROGRAM_FAILURE);
  expectIn(logOf(P), "/missing/opencl-link-");
}

int main(int, char **Argv) {
  setUp();
  if (std::string(Argv[1]) == "environment") {
    testEnvironment();
    return 0;
  }
  cl_program P = source(storing("1"));
  expectEqual(tryBuild(P), CL_BUILD_PROGRAM_FAILURE);
  expectIn(logOf(P), "llvm-spirv-19 crashed");
}
