name: Package
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read
jobs:
  package:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The check mounts /proc in its own root.
      options: --privileged
    timeout-minutes: 60
    steps:
      # Without git, the checkout would have no revision.
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: apt-get install --yes --no-install-recommends python3
      - run: ./fork package --check
      - uses: actions/upload-artifact@v4
        with:
          name: warpfold
          path: build/dist/
