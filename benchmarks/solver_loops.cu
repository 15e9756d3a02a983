// The loops of solver_loops.cpp, tuned by hand. Unlike those, these know that
// their arrays are aligned and apart, and their lengths multiples of four.

#include "solver_loops.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>

namespace {

constexpr int Threads = 256;
constexpr int Lanes = 32;
constexpr int Warps = Threads / Lanes;
constexpr int MostBlocks = 4096;

struct Add {
  __device__ double operator()(double X, double Y) const { return X + Y; }
};
struct Max {
  __device__ double operator()(double X, double Y) const { return fmax(X, Y); }
};

__device__ double Partials[MostBlocks];
__device__ unsigned Tickets = 0;

/// The block that comes last writes the result. Zero is neutral for each use.
template <typename F>
__device__ void finish(double Own, F Fold, double *Result) {
  using Reduce = cub::BlockReduce<double, Threads>;
  __shared__ typename Reduce::TempStorage Storage;
  Own = Reduce(Storage).Reduce(Own, Fold);
  if (gridDim.x > 1) {
    bool IsLast = false;
    if (threadIdx.x == 0) {
      Partials[blockIdx.x] = Own;
      __threadfence();
      IsLast = atomicInc(&Tickets, gridDim.x - 1) == gridDim.x - 1;
      __threadfence();
    }
    if (!__syncthreads_or(IsLast))
      return;
    Own = 0;
    for (unsigned Block = threadIdx.x; Block < gridDim.x; Block += Threads)
      Own = Fold(Own, __ldcg(Partials + Block));
    Own = Reduce(Storage).Reduce(Own, Fold);
  }
  if (threadIdx.x == 0)
    *Result = Own;
}

__device__ int getThread() { return blockIdx.x * Threads + threadIdx.x; }
__device__ int getNumThreads() { return gridDim.x * Threads; }

/// The sum of every \p Step'th pair of \p X, with four loads in flight.
__device__ double sumPairs(const double *X, int First, int End, int Step) {
  const auto *Pairs = reinterpret_cast<const double2 *>(X);
  double Sum = 0;
#pragma unroll 4
  for (int I = First; I < End; I += Step) {
    const double2 Pair = __ldg(Pairs + I);
    Sum += Pair.x + Pair.y;
  }
  return Sum;
}

__global__ void triadKernel(double2 *__restrict__ A,
                            const double2 *__restrict__ B,
                            const double2 *__restrict__ C, double K, int End) {
  if (const int I = getThread(); I < End) {
    const double2 X = B[I], Y = C[I];
    A[I] = {X.x + K * Y.x, X.y + K * Y.y};
  }
}

__global__ void scaleKernel(float4 *__restrict__ A,
                            const float4 *__restrict__ B, int End) {
  if (const int I = getThread(); I < End) {
    const float4 X = B[I];
    A[I] = {2 * X.x, 2 * X.y, 2 * X.z, 2 * X.w};
  }
}

__global__ void sumKernel(const double *X, int End, double *Result) {
  finish(sumPairs(X, getThread(), End, getNumThreads()), Add(), Result);
}

__global__ void updateKernel(double2 *__restrict__ X, double2 *__restrict__ R,
                             const double2 *__restrict__ P,
                             const double2 *__restrict__ W, double Alpha,
                             int End, double *Result) {
  double Norm = 0;
  for (int I = getThread(); I < End; I += getNumThreads()) {
    const double2 OldX = X[I], OldR = R[I], OwnP = P[I], OwnW = W[I];
    const double2 NewR = {OldR.x - Alpha * OwnW.x, OldR.y - Alpha * OwnW.y};
    X[I] = {OldX.x + Alpha * OwnP.x, OldX.y + Alpha * OwnP.y};
    R[I] = NewR;
    Norm += NewR.x * NewR.x + NewR.y * NewR.y;
  }
  finish(Norm, Add(), Result);
}

/// A thread walks down a column of its patch, and keeps three rows in
/// registers.
constexpr int PatchRows = 8;

__host__ __device__ int divideUp(int X, int Y) { return (X + Y - 1) / Y; }

__global__ void jacobiKernel(double *__restrict__ V,
                             const double *__restrict__ U, int NX, int NY,
                             double *Result) {
  const int Across = divideUp(NX, Threads);
  double Change = 0;
  for (int Patch = blockIdx.x; Patch < Across * divideUp(NY - 2, PatchRows);
       Patch += gridDim.x) {
    const int I = Patch % Across * Threads + threadIdx.x;
    const int Top = 1 + Patch / Across * PatchRows;
    if (I < 1 || I >= NX - 1)
      continue;
    double Above = U[(Top - 1) * NX + I], Own = U[Top * NX + I];
#pragma unroll 4
    for (int J = Top; J < min(Top + PatchRows, NY - 1); ++J) {
      const int At = J * NX + I;
      const double Below = U[At + NX];
      const double Mean = 0.25 * (U[At - 1] + U[At + 1] + Above + Below);
      V[At] = Mean;
      Change = fmax(Change, fabs(Mean - Own));
      Above = Own;
      Own = Below;
    }
  }
  finish(Change, Max(), Result);
}

/// A warp takes a whole row in pairs, but for the two at its ends.
__global__ void interiorKernel(const double *__restrict__ U, int NX, int NY,
                               int NZ, double *Result) {
  const int Lane = threadIdx.x % Lanes;
  double Sum = 0;
  for (int Row = getThread() / Lanes; Row < (NY - 2) * (NZ - 2);
       Row += getNumThreads() / Lanes) {
    const double *X =
        U + ((1L + Row / (NY - 2)) * NY + 1 + Row % (NY - 2)) * NX;
    Sum += sumPairs(X, Lane ? Lane : Lanes, NX / 2 - 1, Lanes);
    if (Lane == 0)
      Sum += X[1] + X[NX - 2];
  }
  finish(Sum, Add(), Result);
}

__global__ void shortRowsKernel(double *__restrict__ Y, const double *A,
                                int Rows, int Columns) {
  using Reduce = cub::WarpReduce<double>;
  __shared__ Reduce::TempStorage Storage[Warps];
  const int Row = getThread() / Lanes, Lane = threadIdx.x % Lanes;
  if (Row >= Rows)
    return;
  const double Sum = Reduce(Storage[threadIdx.x / Lanes])
                         .Sum(sumPairs(A + static_cast<long>(Row) * Columns,
                                       Lane, Columns / 2, Lanes));
  if (Lane == 0)
    Y[Row] = Sum;
}

__global__ void longRowsKernel(double *__restrict__ Y, const double *A,
                               int Columns) {
  using Reduce = cub::BlockReduce<double, Threads>;
  __shared__ Reduce::TempStorage Storage;
  const double Sum =
      Reduce(Storage).Sum(sumPairs(A + static_cast<long>(blockIdx.x) * Columns,
                                   threadIdx.x, Columns / 2, Threads));
  if (threadIdx.x == 0)
    Y[blockIdx.x] = Sum;
}

void require(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(Status));
  std::exit(1);
}

template <auto Kernel, typename... Ts>
void launch(int Blocks, Ts... Arguments) {
  Kernel<<<Blocks, Threads>>>(Arguments...);
  require(cudaGetLastError());
  require(cudaStreamSynchronize(nullptr));
}

/// Runs on no more blocks than are resident, with the result in pinned memory.
template <auto Kernel, typename... Ts>
double reduce(int Blocks, Ts... Arguments) {
  static double *Result = nullptr;
  static int Resident = 0;
  if (!Result) {
    int NumSMs = 0;
    require(cudaMallocHost(&Result, sizeof(double)));
    require(cudaDeviceGetAttribute(&NumSMs, cudaDevAttrMultiProcessorCount, 0));
    require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&Resident, Kernel,
                                                          Threads, 0));
    Resident = std::min(Resident * NumSMs, MostBlocks);
  }
  *Result = 0;
  launch<Kernel>(std::min(Blocks, Resident), Arguments..., Result);
  return *Result;
}

double2 *asPairs(const double *X) {
  return reinterpret_cast<double2 *>(const_cast<double *>(X));
}

} // namespace

void triad(double *A, const double *B, const double *C, double K, long N) {
  const int End = N / 2;
  launch<triadKernel>(divideUp(End, Threads), asPairs(A), asPairs(B),
                      asPairs(C), K, End);
}

void scale_simd(float *A, const float *B, int N) {
  launch<scaleKernel>(divideUp(N / 4, Threads), reinterpret_cast<float4 *>(A),
                      reinterpret_cast<const float4 *>(B), N / 4);
}

double plain_sum(const double *X, long N) {
  const int End = N / 2;
  return reduce<sumKernel>(divideUp(End, 4 * Threads), X, End);
}

double scheduled_sum(const double *X, long N) { return plain_sum(X, N); }

double cg_update(double *X, double *R, const double *P, const double *W,
                 double Alpha, int N) {
  return reduce<updateKernel>(divideUp(N / 2, Threads), asPairs(X), asPairs(R),
                              asPairs(P), asPairs(W), Alpha, N / 2);
}

double jacobi(double *V, const double *U, int NX, int NY) {
  return reduce<jacobiKernel>(
      divideUp(NX, Threads) * divideUp(NY - 2, PatchRows), V, U, NX, NY);
}

double interior_sum(const double *U, int NX, int NY, int NZ) {
  return reduce<interiorKernel>(divideUp((NY - 2) * (NZ - 2), Warps), U, NX, NY,
                                NZ);
}

void row_sums(double *Y, const double *A, int Rows, int Columns) {
  if (Columns < 8 * Threads)
    launch<shortRowsKernel>(divideUp(Rows, Warps), Y, A, Rows, Columns);
  else
    launch<longRowsKernel>(Rows, Y, A, Columns);
}

double two_level_sum(const double *A, int Rows, int Columns) {
  return plain_sum(A, static_cast<long>(Rows) * Columns);
}
