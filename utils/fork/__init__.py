"""The ./fork command: keeps the patch series, and builds and tests the toolchain."""
