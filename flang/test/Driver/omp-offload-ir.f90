! Device code for NVPTX stays IR until the link, which has the device runtime.

! RUN: %flang -ccc-print-phases -c -fopenmp --offload-arch=sm_90 -nogpulib %s 2>&1 \
! RUN:   | FileCheck %s --implicit-check-not='object, (device-openmp'

! CHECK: backend, {{.*}}, lto-bc, (device-openmp, sm_90)
! CHECK: clang-offload-packager
end
