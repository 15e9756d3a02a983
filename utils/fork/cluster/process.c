// What else Debian's build of LLVM takes from a glibc later than 2.28.

#include <stddef.h>
#include <stdint.h>
#include <sys/random.h>

// NOLINTBEGIN(*-identifier*): the names are glibc's.

// With this, libstdc++'s headers count references atomically.
const char __libc_single_threaded = 0;

uint32_t arc4random(void) {
  uint32_t Value = 0;
  getrandom(&Value, sizeof(Value), 0);
  return Value;
}

// Only LLVM's timers ask for the heap's use, and the runtimes print none.
struct mallinfo2 {
  size_t Fields[10];
};

struct mallinfo2 mallinfo2(void) { return (struct mallinfo2){{0}}; }

// NOLINTEND(*-identifier*)
