// Functions that glibc exports only from 2.33 on, and that Debian's builds of
// LLVM and of Flang's runtime call. On x86-64, the kernel's `struct stat` is
// the C library's.

#include <sys/syscall.h>
#include <unistd.h>

struct stat;

int stat(const char *Path, struct stat *Result) {
  return (int)syscall(SYS_stat, Path, Result);
}

int lstat(const char *Path, struct stat *Result) {
  return (int)syscall(SYS_lstat, Path, Result);
}

int fstat(int File, struct stat *Result) {
  return (int)syscall(SYS_fstat, File, Result);
}
