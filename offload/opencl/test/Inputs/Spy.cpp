// A layer to put between ours and the driver. It writes the last IL and build
// options that pass to the files "spied.spv" and "spied.options".
//
// SPY_NO_IL        has the devices claim to take no IL.
// SPY_NO_DOUBLES   has every device but the first lack double precision.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>

static cl_icd_dispatch Next, Own;

static void record(const char *Path, const void *Data, size_t Size) {
  std::FILE *File = std::fopen(Path, "wb");
  std::fwrite(Data, 1, Size, File);
  std::fclose(File);
}

static bool isFirst(cl_device_id Device) {
  cl_platform_id Platform;
  cl_device_id First;
  Next.clGetPlatformIDs(1, &Platform, nullptr);
  Next.clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &First, nullptr);
  return Device == First;
}

static cl_int getDeviceInfo(cl_device_id Device, cl_device_info Name,
                            size_t Room, void *Value, size_t *Size) {
  cl_int Status = Next.clGetDeviceInfo(Device, Name, Room, Value, Size);
  auto *Text = static_cast<char *>(Value);
  if (Text && Name == CL_DEVICE_IL_VERSION && std::getenv("SPY_NO_IL"))
    std::memset(Text, 0, Room);
  if (Text && Name == CL_DEVICE_EXTENSIONS && std::getenv("SPY_NO_DOUBLES") &&
      !isFirst(Device))
    std::memset(std::strstr(Text, "cl_khr_fp64"), ' ', 11);
  return Status;
}

static cl_program createWithIL(cl_context Context, const void *IL, size_t Size,
                               cl_int *Status) {
  record("spied.spv", IL, Size);
  return Next.clCreateProgramWithIL(Context, IL, Size, Status);
}

static cl_int build(cl_program Program, cl_uint Count,
                    const cl_device_id *Devices, const char *Options,
                    void (*Callback)(cl_program, void *), void *UserData) {
  record("spied.options", Options, Options ? std::strlen(Options) : 0);
  return Next.clBuildProgram(Program, Count, Devices, Options, Callback,
                             UserData);
}

cl_int clGetLayerInfo(cl_layer_info Name, size_t, void *Value, size_t *) {
  if (Name != CL_LAYER_API_VERSION)
    return CL_INVALID_VALUE;
  *static_cast<cl_layer_api_version *>(Value) = CL_LAYER_API_VERSION_100;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint, const cl_icd_dispatch *Below, cl_uint *Count,
                   const cl_icd_dispatch **Table) {
  Own = Next = *Below;
  Own.clGetDeviceInfo = getDeviceInfo;
  Own.clCreateProgramWithIL = createWithIL;
  Own.clBuildProgram = build;
  *Count = sizeof(Own) / sizeof(void *);
  *Table = &Own;
  return CL_SUCCESS;
}
