// The cases of openmp.cpp, with CUB at its best: its temporary
// storage is allocated once, and it writes the result straight to pinned
// memory. -DSOLVER measures the loops of solver_loops.cu instead, and
// -DREPRODUCIBLE the sums with `gpu_to_gpu` determinism, which takes CUB 3.2.

#include "harness.h"
#ifdef SOLVER
#include "solver_harness.h"
#endif

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>

static void require(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(Status));
  std::exit(1);
}

template <typename T> __global__ static void fill(T *X, Values Kind) {
  const long I = static_cast<long>(blockIdx.x) * blockDim.x + threadIdx.x;
  X[I] = getValue<T>(Kind, I);
}

template <typename T> static T *makeArray(long N, Values Kind) {
  T *X = nullptr;
  require(cudaMalloc(&X, N * sizeof(T)));
  fill<<<N / 256, 256>>>(X, Kind);
  require(cudaDeviceSynchronize());
  return X;
}

/// Runs \p Reduce, which takes CUB's storage, its size and the result's place.
template <typename T, typename F> static T run(F Reduce) {
  constexpr size_t StorageSize = 16 << 20;
  static void *Storage = nullptr;
  static T *Result = nullptr;
  if (!Storage) {
    require(cudaMalloc(&Storage, StorageSize));
    require(cudaMallocHost(&Result, sizeof(T)));
  }
  *Result = {};
  size_t Size = StorageSize;
  require(Reduce(Storage, Size, Result));
  require(cudaStreamSynchronize(nullptr));
  return *Result;
}

#ifdef REPRODUCIBLE

/// CUB has this mode only in the call that allocates its own storage. This
/// hands it what is allocated already.
struct FixedStorage {
  void *Start;
  size_t Size;

  // CUB calls these with and without an alignment, and by both names.
  void *allocate_sync(size_t Bytes, size_t) {
    require(Bytes <= Size ? cudaSuccess : cudaErrorMemoryAllocation);
    return Start;
  }
  void *allocate(cuda::stream_ref, size_t Bytes, size_t Alignment = 0) {
    return allocate_sync(Bytes, Alignment);
  }
  void deallocate_sync(void *, size_t, size_t) {}
  void deallocate(cuda::stream_ref, void *, size_t, size_t = 0) {}
  bool operator==(const FixedStorage &Other) const {
    return Start == Other.Start;
  }
  bool operator!=(const FixedStorage &Other) const { return !(*this == Other); }
};

template <typename T, int Factor> static T sum(const T *X, long N) {
  namespace execution = cuda::execution;
  return run<T>([&](void *Storage, size_t &Size, T *Result) {
    const cuda::std::execution::env Environment{
        execution::require(execution::determinism::gpu_to_gpu),
        cuda::std::execution::prop{cuda::mr::get_memory_resource,
                                   FixedStorage{Storage, Size}}};
    return cub::DeviceReduce::Sum(X, Result, int(N), Environment);
  });
}

#else

template <typename T, int Factor> static T sum(const T *X, long N) {
  return run<T>([&](void *Storage, size_t &Size, T *Result) {
    return cub::DeviceReduce::Sum(Storage, Size, X, Result, int(N));
  });
}

#endif

#ifdef REPRODUCIBLE

int main(int Argc, char **Argv) {
  measureReproducibleSums(getLargestLength(Argc, Argv));
}

#elif defined(SOLVER)

int main(int Argc, char **Argv) { measureSolver(getLargestLength(Argc, Argv)); }

#else

/// CUB widens its loads only for a plain pointer to a built-in type. So each
/// item of the dot product is two doubles of each array, in one load of 16
/// bytes.
struct MultiplyPairs {
  const double2 *X;
  const double2 *Y;

  __device__ double operator()(int Index) const {
    const double2 A = __ldg(X + Index);
    const double2 B = __ldg(Y + Index);
    return A.x * B.x + A.y * B.y;
  }
};

struct Add {
  __device__ double operator()(double X, double Y) const { return X + Y; }
  __device__ SumAndMax operator()(SumAndMax X, SumAndMax Y) const {
    return {X.Sum + Y.Sum, X.Max > Y.Max ? X.Max : Y.Max};
  }
};

struct Duplicate {
  __device__ SumAndMax operator()(double X) const { return {X, X}; }
};

static double dot(const double *X, const double *Y, long N) {
  return run<double>([&](void *Storage, size_t &Size, double *Result) {
    return cub::DeviceReduce::TransformReduce(
        Storage, Size, thrust::counting_iterator<int>(0), Result, int(N / 2),
        Add(),
        MultiplyPairs{reinterpret_cast<const double2 *>(X),
                      reinterpret_cast<const double2 *>(Y)},
        0.0);
  });
}

static double largest(const double *X, long N) {
  return run<double>([&](void *Storage, size_t &Size, double *Result) {
    return cub::DeviceReduce::Max(Storage, Size, X, Result, int(N));
  });
}

static SumAndMax sumAndMax(const double *X, long N) {
  return run<SumAndMax>([&](void *Storage, size_t &Size, SumAndMax *Result) {
    return cub::DeviceReduce::TransformReduce(Storage, Size, X, Result, int(N),
                                              Add(), Duplicate(),
                                              SumAndMax{0, -1e300});
  });
}

/// Atomics need the bins on the device, so they take a copy to reach the host.
static Histogram histogram(const unsigned char *X, long N) {
  static int *const Bins = makeArray<int>(256, Values::Small);
  return run<Histogram>([&](void *Storage, size_t &Size, Histogram *Result) {
    require(cub::DeviceHistogram::HistogramEven(Storage, Size, X, Bins, 257, 0,
                                                256, int(N)));
    return cudaMemcpyAsync(Result, Bins, sizeof(Histogram),
                           cudaMemcpyDeviceToHost);
  });
}

int main(int Argc, char **Argv) {
  measureCases(getLargestLength(Argc, Argv),
               [](const Answers &, const double *) {});
}

#endif
