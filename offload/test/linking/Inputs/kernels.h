// Kernels that each unit which includes this has a copy of.

#ifndef OFFLOAD_TEST_LINKING_KERNELS_H
#define OFFLOAD_TEST_LINKING_KERNELS_H

template <typename T> T total(int N) {
  T S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (int I = 0; I < N; ++I)
    S += I;
  return S;
}

// Generic, unless it is optimized.
inline int lastRow(int N) {
  int Rows[2];
#pragma omp target teams distribute map(from : Rows) thread_limit(64)
  for (int Row = 0; Row < 2; ++Row) {
    int S = 0;
#pragma omp parallel for reduction(+ : S)
    for (int I = 0; I < N; ++I)
      S += Row;
    Rows[Row] = S;
  }
  return Rows[1];
}

inline const auto Twice = [](int X) {
#pragma omp target map(X)
  X *= 2;
  return X;
};

template <typename T> struct Same {
  static inline const auto Generic = [](auto X) {
#pragma omp target map(X)
    ++X;
    return X;
  };
  T (*Undo)(T) = [](T X) {
    return [X]() mutable {
#pragma omp target map(X)
      --X;
      return X;
    }();
  };
};

inline int twice(int X) {
  return Same<int>().Undo(Same<int>::Generic(Twice(X)));
}

#endif // OFFLOAD_TEST_LINKING_KERNELS_H
