name: Bug report
description: A wrong result, a crash, or code that does not build
body:
  - type: textarea
    id: program
    attributes:
      label: The smallest program that shows it, and the commands
      render: shell
    validations:
      required: true
  - type: textarea
    id: result
    attributes:
      label: What it prints, and what it should
      description: Run with OMP_TARGET_OFFLOAD=mandatory. For OpenCL, add the build log.
    validations:
      required: true
  - type: input
    id: version
    attributes:
      label: The first line of `clang --version`
    validations:
      required: true
  - type: input
    id: device
    attributes:
      label: The GPU, and the version of CUDA, ROCm or the OpenCL driver
  - type: textarea
    id: checker
    attributes:
      label: What the virtual GPU reports
      description: >-
        Build with -g -fopenmp-target-jit, and run with LIBOMPTARGET_VGPU=1 and
        LIBOMPTARGET_VGPU_CHECK=1.
