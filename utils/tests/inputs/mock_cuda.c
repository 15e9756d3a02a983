// A stand-in for libcuda with one GPU, whose SM number is in MOCK_SM. It runs
// no kernel. It prints each launch, and at the end what was never freed.

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-identifier-naming)

enum { InvalidContext = 201, NotFound = 500, NotReady = 600 };

static int Handle;
static _Thread_local void *Current;
static _Atomic int Live, Allocations, Copies, Polls, Sleeps;

int cuGetErrorString(int Code, const char **Text) {
  *Text = Code == InvalidContext ? "no current context" : "mock error";
  return 0;
}

int cuDeviceGetCount(int *Count) { return *Count = 1, 0; }
int cuDeviceGet(int *Device, int Ordinal) { return *Device = Ordinal, 0; }

int cuDeviceGetAttribute(int *Value, int Attribute, int Device) {
  const int SM = (int)strtol(getenv("MOCK_SM"), NULL, 10);
  const int Values[200] = {
      [2] = 1024,  [5] = 1 << 30,  [10] = 32,     [16] = 100,
      [39] = 2048, [75] = SM / 10, [76] = SM % 10};
  return *Value = Values[Attribute], 0;
}

int cuDevicePrimaryCtxRetain(void **Context, int Device) {
  return *Context = &Handle, 0;
}

int cuDevicePrimaryCtxRelease_v2(int Device) {
  printf("released with %d allocations live\n", Live);
  return 0;
}

int cuCtxSetCurrent(void *Context) { return Current = Context, 0; }
int cuStreamCreate(void **Stream, int Flags) { return *Stream = &Handle, 0; }
int cuEventCreate(void **Event, int Flags) { return *Event = &Handle, 0; }
int cuStreamQuery(void *Stream) { return ++Polls % 3 ? NotReady : 0; }
int cuStreamSynchronize(void *Stream) { return ++Sleeps, 0; }

int cuModuleLoadDataEx(const void **Module, const void *Image) {
  return *Module = Image, 0;
}

int cuModuleGetFunction(void **Function) { return *Function = &Handle, 0; }
int cuFuncGetAttribute(int *Value) { return *Value = 1024, 0; }

int cuModuleGetGlobal_v2(void **Address, size_t *Size, const char *Image,
                         const char *Name) {
  static char Memory[1024];
  const Elf64_Ehdr *Header = (const Elf64_Ehdr *)Image;
  const Elf64_Shdr *Sections = (const Elf64_Shdr *)(Image + Header->e_shoff);
  for (const Elf64_Shdr *S = Sections; S != Sections + Header->e_shnum; ++S) {
    const Elf64_Sym *Symbols = (const Elf64_Sym *)(Image + S->sh_offset);
    for (size_t I = 0;
         S->sh_type == SHT_SYMTAB && I != S->sh_size / sizeof(*Symbols); ++I)
      if (!strcmp(Image + Sections[S->sh_link].sh_offset + Symbols[I].st_name,
                  Name))
        return *Address = Memory, *Size = Symbols[I].st_size, 0;
  }
  return NotFound;
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, void *Function,
                                                int Threads) {
  return *Blocks = 1536 / Threads, Current ? 0 : InvalidContext;
}

int cuMemAlloc_v2(void **Memory, size_t Size) {
  return ++Live, ++Allocations, *Memory = malloc(Size), 0;
}

int cuMemAllocHost_v2(void **Memory, size_t Size) {
  return cuMemAlloc_v2(Memory, Size);
}

int cuMemFree_v2(void *Memory) { return --Live, free(Memory), 0; }
int cuMemFreeHost(void *Memory) { return cuMemFree_v2(Memory); }

int cuMemcpyHtoDAsync_v2(void *To, const void *From, size_t Size) {
  return ++Copies, memcpy(To, From, Size), 0;
}

int cuMemcpyDtoHAsync_v2(void *To, const void *From, size_t Size) {
  return cuMemcpyHtoDAsync_v2(To, From, Size);
}

int cuLaunchKernel(void *Function, int Teams, int TeamsY, int TeamsZ,
                   int Threads) {
  if (!Current)
    return InvalidContext;
  printf("launch %dx%d after %d allocations, %d copies, %d sleeps\n", Teams,
         Threads, Allocations, Copies, Sleeps);
  Allocations = Copies = Sleeps = 0;
  return 0;
}

// NOLINTEND(readability-identifier-naming)
