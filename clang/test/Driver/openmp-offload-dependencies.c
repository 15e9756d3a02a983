// Dependency files and the output of -E cover what only a device reads.

// REQUIRES: amdgpu-registered-target, nvptx-registered-target
// REQUIRES: x86-registered-target

// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.c
// RUN: touch both.h host.h amd.h "nvidia only.h"
// DEFINE: %{cc} = %clang --target=x86_64-unknown-linux-gnu -fopenmp=libomp \
// DEFINE:   --offload-arch=gfx90a,sm_90 -nogpulib -nogpuinc a.c

// RUN: %{cc} -c -MMD -MP -fopenmp-target-jit
// RUN: FileCheck %s --check-prefixes=RULE,PHONY --match-full-lines < a.d
// RUN: %{cc} -MM -MF b.d
// RUN: FileCheck %s --check-prefix=RULE --match-full-lines < b.d
// RULE:       a.o: a.c both.h host.h \
// RULE-NEXT:    amd.h \
// RULE-NEXT:    nvidia\ only.h
// PHONY-NEXT: both.h:
// PHONY-NEXT: host.h:
// PHONY-NEXT: amd.h:
// PHONY-NEXT: nvidia\ only.h:
// RULE-NOT:   {{.+}}

// RUN: %{cc} -MM | FileCheck %s --check-prefix=PIPE
// PIPE:      a.o: a.c both.h host.h
// PIPE-NEXT: a.o: a.c both.h amd.h
// PIPE-NEXT: a.o: a.c both.h nvidia\ only.h

// RUN: %{cc} -E > before.i
// RUN: FileCheck %s --check-prefix=MARKERS < before.i
// RUN: %{cc} -E -o again.i && diff before.i again.i
// RUN: echo 'int Edited;' > amd.h
// RUN: %{cc} -E -o after.i && not diff before.i after.i
// RUN: %clang -fsyntax-only -Werror after.i
// MARKERS: # 1 "./amd.h"
// MARKERS: # 1 "<device code {{[0-9a-f]+}}>"
// MARKERS: # 1 "./nvidia only.h"

// RUN: %{cc} -E -P | FileCheck %s --check-prefix=PLAIN --implicit-check-not=#
// PLAIN: int Last;

#if __has_include("both.h")
#include "both.h"
#if defined(__AMDGCN__)
#include "amd.h"
#elif defined(__NVPTX__)
#include "nvidia only.h"
#else
#include "host.h"
#endif
#endif

int Last;
