name: From source
on:
  schedule:
    - cron: '0 3 * * 0'
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 360
    steps:
      # Without git, the checkout would have no revision.
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: >-
          apt-get install --yes --no-install-recommends
          clang-19 cmake lld-19 ninja-build python3 xz-utils zlib1g-dev
      # Flang and MLIR would not fit in a job's six hours.
      - run: >-
          ./fork build --from-source '-DLLVM_ENABLE_PROJECTS=clang;lld' -DLLVM_ENABLE_ASSERTIONS=ON
          -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 -DLLVM_USE_LINKER=lld-19
          -DCMAKE_CXX_FLAGS_RELEASE=-O1
      - run: >-
          ninja -C build/source check-clang-openmp check-llvm-transforms-openmp LLVMFrontendTests
      - run: build/source/unittests/Frontend/LLVMFrontendTests
