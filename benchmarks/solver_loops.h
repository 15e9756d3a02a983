// Nine loops of a solver, on data that is on the device already. They are in
// solver_loops.cpp, in solver_loops.cu and in solver.f90.

#ifndef WARPFOLD_BENCHMARKS_SOLVER_LOOPS_H
#define WARPFOLD_BENCHMARKS_SOLVER_LOOPS_H

// The kernels take their names from these, as do those of solver.f90.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void triad(double *A, const double *B, const double *C, double K, long N);
void scale_simd(float *A, const float *B, int N);
double plain_sum(const double *X, long N);
double scheduled_sum(const double *X, long N);
double cg_update(double *X, double *R, const double *P, const double *W,
                 double Alpha, int N);
double jacobi(double *New, const double *Old, int Width, int Height);
double interior_sum(const double *U, int Width, int Height, int Depth);
void row_sums(double *Sums, const double *A, int Rows, int Columns);
double two_level_sum(const double *A, int Rows, int Columns);
}
// NOLINTEND(readability-identifier-naming)

#endif // WARPFOLD_BENCHMARKS_SOLVER_LOOPS_H
