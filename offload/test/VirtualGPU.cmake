# Adds a test suite that runs on the virtual GPU as a GPU of type `arch`. It is
# the suite of the real target `triple`, with a few more flags and variables.
function(add_vgpu_testsuite triple arch)
  set(suite ${CMAKE_CURRENT_BINARY_DIR}/vgpu-${arch})
  set(CURRENT_TARGET ${triple})
  set(LIBOMPTARGET_DEP_CUDA_ARCH ${arch})
  set(LIBOMPTARGET_AMDGPU_DETECTED_ARCH_LIST ${arch})
  string(APPEND OPENMP_TEST_FLAGS " --offload-arch=${arch}")
  set(unittests)
  set(unittests_path)
  if(TARGET omptarget.vgpu.unittests)
    set(unittests omptarget.vgpu.unittests)
    get_target_property(folder ${unittests} RUNTIME_OUTPUT_DIRECTORY)
    set(unittests_path ${folder}/${unittests})
  endif()
  configure_file(lit.site.cfg.in ${suite}/target.cfg @ONLY)
  configure_file(lit.vgpu.cfg.in ${suite}/lit.site.cfg @ONLY)

  add_offload_testsuite(check-libomptarget-vgpu-${arch}
    "Running libomptarget tests on a virtual ${arch}"
    ${suite}
    DEPENDS omptarget omptarget.devicertl ${OMP_DEPEND} ${unittests}
    ARGS ${LIBOMPTARGET_LIT_ARG_LIST})
  set(LIBOMPTARGET_LIT_TESTSUITES ${LIBOMPTARGET_LIT_TESTSUITES} ${suite}
      PARENT_SCOPE)
endfunction()

if("vgpu" IN_LIST LIBOMPTARGET_PLUGINS_TO_BUILD AND TARGET omptarget.devicertl)
  add_vgpu_testsuite(nvptx64-nvidia-cuda sm_90)
  add_vgpu_testsuite(amdgcn-amd-amdhsa gfx90a)
endif()
