// These options apply to the host alone.
// RUN: %clang -### --target=x86_64-unknown-linux-gnu -fopenmp=libomp -nogpulib -nogpuinc -c \
// RUN:   --offload-arch=sm_90,gfx90a -fcf-protection -fsanitize=undefined %s 2>&1 | FileCheck %s

// CHECK: "-triple" "x86_64-unknown-linux-gnu"{{.*}} "-fsanitize={{.*}} "-fcf-protection=full"
// CHECK: "-triple" "{{amdgcn|nvptx64}}-
// CHECK-NOT: {{-fsanitize=|-fcf-protection}}
// CHECK: "-triple" "x86_64-unknown-linux-gnu"
