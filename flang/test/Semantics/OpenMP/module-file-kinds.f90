! A module file's interfaces for kinds that a GPU lacks cause no warning.

! REQUIRES: nvptx-registered-target
! RUN: %flang_fc1 -fsyntax-only -Werror -triple nvptx64-nvidia-cuda %s
use, intrinsic :: ieee_arithmetic
print *, ieee_is_nan(1.)
end
