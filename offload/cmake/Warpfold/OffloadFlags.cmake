# Sets WARPFOLD_OFFLOAD_FLAGS, which compiling and linking both need.

set(WARPFOLD_OFFLOAD_ARCH "native" CACHE STRING
  "The GPUs to build for, such as sm_90;gfx90a")
option(WARPFOLD_VIRTUAL_GPU "Embed IR, which the virtual GPU can run" OFF)

string(TOLOWER "${WARPFOLD_OFFLOAD_ARCH}" WARPFOLD_OFFLOAD_FLAGS)
string(REGEX MATCHALL "[^ ,;]+" WARPFOLD_OFFLOAD_FLAGS "${WARPFOLD_OFFLOAD_FLAGS}")
list(TRANSFORM WARPFOLD_OFFLOAD_FLAGS PREPEND "--offload-arch=")
list(PREPEND WARPFOLD_OFFLOAD_FLAGS -fopenmp)
if(WARPFOLD_VIRTUAL_GPU)
  list(APPEND WARPFOLD_OFFLOAD_FLAGS -fopenmp-target-jit)
endif()
