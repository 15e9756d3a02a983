! REQUIRES: nvptx-registered-target

! A GPU that is newer than the back end has the features of the last it knows.
! RUN: %flang_fc1 -triple nvptx64-nvidia-cuda -target-cpu sm_120 -target-feature +ptx85 -emit-llvm %s -o - 2>&1 \
! RUN:   | FileCheck %s --implicit-check-not=recognized
! CHECK: "target-features"="+ptx85,+sm_90"

subroutine nothing
end subroutine
