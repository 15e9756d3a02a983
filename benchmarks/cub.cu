// The cases of openmp.cpp, with CUB's DeviceReduce at its best: its temporary
// storage is allocated once, and it writes the result straight to pinned
// memory.

#include "harness.h"

#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/zip_iterator.h>

static void require(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(Status));
  std::exit(1);
}

template <typename T> __global__ static void fill(T *X, bool IsLarge) {
  const long I = static_cast<long>(blockIdx.x) * blockDim.x + threadIdx.x;
  X[I] = static_cast<T>(IsLarge ? largeValue(I) : smallValue(I));
}

template <typename T> static T *makeArray(long N, bool IsLarge = false) {
  T *X = nullptr;
  require(cudaMalloc(&X, N * sizeof(T)));
  fill<<<N / 256, 256>>>(X, IsLarge);
  require(cudaDeviceSynchronize());
  return X;
}

struct Multiply {
  __device__ double operator()(thrust::tuple<double, double> Pair) const {
    return thrust::get<0>(Pair) * thrust::get<1>(Pair);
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

template <typename T> static T sum(const T *X, int N) {
  return run<T>([&](void *Storage, size_t &Size, T *Result) {
    return cub::DeviceReduce::Sum(Storage, Size, X, Result, N);
  });
}

static double dot(const double *X, const double *Y, int N) {
  return run<double>([&](void *Storage, size_t &Size, double *Result) {
    return cub::DeviceReduce::TransformReduce(
        Storage, Size, thrust::make_zip_iterator(X, Y), Result, N, Add(),
        Multiply(), 0.0);
  });
}

static double largest(const double *X, int N) {
  return run<double>([&](void *Storage, size_t &Size, double *Result) {
    return cub::DeviceReduce::Max(Storage, Size, X, Result, N);
  });
}

static SumAndMax sumAndMax(const double *X, int N) {
  return run<SumAndMax>([&](void *Storage, size_t &Size, SumAndMax *Result) {
    return cub::DeviceReduce::TransformReduce(
        Storage, Size, X, Result, N, Add(), Duplicate(), SumAndMax{0, -1e300});
  });
}

int main(int Argc, char **Argv) {
  const long Largest = getLargestLength(Argc, Argv);
  const double *X = makeArray<double>(Largest, true);
  const double *Y = makeArray<double>(Largest);
  const float *Floats = makeArray<float>(Largest);
  const int *Ints = makeArray<int>(Largest);

  forEachLength(Largest, [&](const Answers &Right) {
    const int N = static_cast<int>(Right.Length);
    measure("sum double", N, 8, Right.LargeSum, [&] { return sum(X, N); });
    measure("sum float", N, 4, Right.SmallSum, [&] { return sum(Floats, N); });
    measure("sum int", N, 4, Right.SmallSum, [&] { return sum(Ints, N); });
    measure("dot", N, 16, Right.Dot, [&] { return dot(X, Y, N); });
    measure("max", N, 8, Right.Max, [&] { return largest(X, N); });
    measure("sum and max", N, 8, Right.getSumAndMax(),
            [&] { return sumAndMax(X, N); });
  });
}
