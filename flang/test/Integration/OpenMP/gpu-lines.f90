! Kernels and parallel regions have the lines of their statements.

! REQUIRES: nvptx-registered-target
! DEFINE: %{compile} = %flang_fc1 -emit-llvm -fopenmp -fopenmp-is-target-device \
! DEFINE:   -triple nvptx64-nvidia-cuda -target-cpu sm_90 %s
! RUN: %{compile} -debug-info-kind=standalone -o - | FileCheck %s --implicit-check-not=DILocalVariable
! RUN: %{compile} -debug-info-kind=standalone -O2 -o - | FileCheck %s --check-prefix=OPTIMIZED
! RUN: %{compile} -Rpass=openmp-opt -Rpass-missed=openmp-opt -o /dev/null 2>&1 \
! RUN:   | FileCheck %s --check-prefix=REMARK

! CHECK: define {{.*}}_lines__l{{[0-9]+}}({{.*}} !dbg ![[KERNEL:[0-9]+]]
! CHECK:   store i32 41, {{.*}} !dbg ![[SERIAL:[0-9]+]]
! CHECK: define {{.*}}_omp_outlined({{.*}} !dbg ![[REGION:[0-9]+]]
! CHECK:   add i32 %{{.*}}, 42, !dbg ![[PARALLEL:[0-9]+]]
! CHECK: emissionKind: LineTablesOnly
! OPTIMIZED: emissionKind: DebugDirectivesOnly
subroutine lines(x, total)
  integer :: x, total
  ! REMARK-DAG: gpu-lines.f90:[[#@LINE+2]]:{{.*}} The kernel forks: it is not optimized.
  ! CHECK: ![[KERNEL]] = distinct !DISubprogram({{.*}} line: [[#@LINE+1]],
  !$omp target map(x, total)
  ! CHECK: ![[SERIAL]] = !DILocation(line: [[#@LINE+1]], {{.*}} scope: ![[KERNEL]])
  x = 41
  ! REMARK-DAG: gpu-lines.f90:[[#@LINE+2]]:{{.*}} 'total'
  ! CHECK: ![[REGION]] = distinct !DISubprogram({{.*}} line: [[#@LINE+1]],
  !$omp parallel reduction(+: total)
  ! CHECK: ![[PARALLEL]] = !DILocation(line: [[#@LINE+1]], {{.*}} scope: ![[REGION]])
  total = total + 42
  !$omp atomic
  x = x + 1
  !$omp end parallel
  !$omp end target
end subroutine
