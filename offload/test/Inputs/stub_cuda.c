// A stand-in for libcuda.so.1, with one GPU that runs nothing. STUB_SM in the
// environment is its architecture, such as 90. A stream's work is done at the
// third query, or when a thread waits for it.

#include <stdio.h>
#include <stdlib.h>

// NOLINTBEGIN(readability-identifier-naming)
enum { Success = 0, NotReady = 600, QueriesUntilDone = 3 };
enum { WarpSize = 10, MajorVersion = 75, MinorVersion = 76 };

int cuDeviceGetCount(int *Count) {
  *Count = 1;
  return Success;
}

int cuDeviceGetAttribute(int *Value, int Attribute, int Device) {
  const int SM = atoi(getenv("STUB_SM"));
  *Value = Attribute == MajorVersion   ? SM / 10
           : Attribute == MinorVersion ? SM % 10
           : Attribute == WarpSize     ? 32
                                       : 1024;
  return Success;
}

static int Queries;

int cuStreamQuery(void *Stream) {
  return ++Queries < QueriesUntilDone ? NotReady : Success;
}

int cuStreamSynchronize(void *Stream) {
  printf("cuStreamSynchronize after %d queries\n", Queries);
  Queries = 0;
  return Success;
}

// The plugin only needs these to give it something other than null.
#define MAKES_HANDLE(Name)                                                     \
  int Name(void **Handle) {                                                    \
    *Handle = &Queries;                                                        \
    return Success;                                                            \
  }
MAKES_HANDLE(cuDevicePrimaryCtxRetain)
MAKES_HANDLE(cuEventCreate)
MAKES_HANDLE(cuMemAlloc_v2)
MAKES_HANDLE(cuStreamCreate)

// The plugin refuses a driver that lacks one of its functions.
static int succeed(void) { return Success; }
#define SUCCEEDS(Name) int Name(void) __attribute__((alias("succeed")))
SUCCEEDS(cuCtxEnablePeerAccess);
SUCCEEDS(cuCtxGetDevice);
SUCCEEDS(cuCtxGetLimit);
SUCCEEDS(cuCtxSetCurrent);
SUCCEEDS(cuCtxSetLimit);
SUCCEEDS(cuDeviceCanAccessPeer);
SUCCEEDS(cuDeviceGet);
SUCCEEDS(cuDeviceGetName);
SUCCEEDS(cuDevicePrimaryCtxGetState);
SUCCEEDS(cuDevicePrimaryCtxRelease_v2);
SUCCEEDS(cuDevicePrimaryCtxSetFlags_v2);
SUCCEEDS(cuDeviceTotalMem_v2);
SUCCEEDS(cuDriverGetVersion);
SUCCEEDS(cuEventDestroy);
SUCCEEDS(cuEventRecord);
SUCCEEDS(cuEventSynchronize);
SUCCEEDS(cuFuncGetAttribute);
SUCCEEDS(cuGetErrorString);
SUCCEEDS(cuInit);
SUCCEEDS(cuLaunchKernel);
SUCCEEDS(cuMemAddressFree);
SUCCEEDS(cuMemAddressReserve);
SUCCEEDS(cuMemAllocAsync);
SUCCEEDS(cuMemAllocHost_v2);
SUCCEEDS(cuMemAllocManaged);
SUCCEEDS(cuMemCreate);
SUCCEEDS(cuMemFree_v2);
SUCCEEDS(cuMemFreeAsync);
SUCCEEDS(cuMemFreeHost);
SUCCEEDS(cuMemGetAllocationGranularity);
SUCCEEDS(cuMemGetInfo_v2);
SUCCEEDS(cuMemMap);
SUCCEEDS(cuMemRelease);
SUCCEEDS(cuMemSetAccess);
SUCCEEDS(cuMemUnmap);
SUCCEEDS(cuMemcpyDtoDAsync);
SUCCEEDS(cuMemcpyDtoH);
SUCCEEDS(cuMemcpyDtoHAsync);
SUCCEEDS(cuMemcpyHtoD);
SUCCEEDS(cuMemcpyHtoDAsync);
SUCCEEDS(cuMemcpyPeerAsync);
SUCCEEDS(cuModuleGetFunction);
SUCCEEDS(cuModuleGetGlobal_v2);
SUCCEEDS(cuModuleLoadDataEx);
SUCCEEDS(cuModuleUnload);
SUCCEEDS(cuOccupancyMaxActiveBlocksPerMultiprocessor);
SUCCEEDS(cuStreamDestroy);
SUCCEEDS(cuStreamWaitEvent);
// NOLINTEND(readability-identifier-naming)
