// What keeps a sum from being reproducible is an error at its line, without -g.

// DEFINE: %{check} = %clang_cc1 -triple x86_64-unknown-linux-gnu -fopenmp %s \
// DEFINE:   -fopenmp-version=51 -mllvm -openmp-reproducible-sums -emit-llvm-only
// RUN: %{check} -verify=body -DBODIES
// RUN: %{check} -verify=body -DBODIES -O2 -debug-info-kind=limited
// RUN: %{check} -verify=clause -DCLAUSES
// RUN: %{check} -verify=fast -ffast-math -funsafe-math-optimizations
// RUN: %{check} -verify=fast -menable-no-infs
// RUN: %{check} -verify=flush -fdenormal-fp-math=preserve-sign
// RUN: %{check} -verify=none -frounding-math -ffp-exception-behavior=strict
// RUN: %{check} -verify=none -fsanitize=alignment,null,pointer-overflow
// none-no-diagnostics

#define SUM                                                                    \
  _Pragma("omp parallel for reduction(+ : S)") for (int I = 0; I < N; ++I)

void elsewhere(double *);

#ifdef BODIES

void refused(double *X, int N, double S, double T) {
  SUM {
    S += X[I];
    // body-error@+1 {{the sum 'S' cannot be reproducible: this line uses the partial sum}}
    X[I] = S;
  }
  // body-error@+1 {{uses the partial sum}}
  SUM if (S < 1) S += X[I];
  // body-error@+1 {{uses the partial sum}}
  SUM S += S * X[I];
  // body-error@+1 {{does not just add terms to it}}
  SUM S = X[I] - S;
  // body-error@+1 {{does not just add terms to it}}
  SUM S = static_cast<float>(S + X[I]);
  SUM {
    const double Stale = S;
    S += 1;
    // body-error@+1 {{does not just add terms to it}}
    S = Stale + X[I];
  }
  // body-error@+1 {{passed to code that cannot be inlined here}}
  SUM elsewhere(&S);
  SUM {
#pragma omp atomic
    // body-error@+1 {{it is accessed atomically}}
    S += X[I];
  }
  SUM {
#pragma clang fp reassociate(on)
    // body-error@+1 {{-ffast-math, or a part of it}}
    S += X[I] + 1;
  }
#pragma omp parallel reduction(+ : S)
  {
    double Copy = S;
#pragma omp for
    for (int I = 0; I < N; ++I)
      Copy += X[I];
    // body-error@+1 {{with no copy of the partial sum}}
    S = Copy;
  }
#pragma omp parallel for reduction(+ : X[0 : N])
  for (int I = 1; I < N; ++I)
    // body-error@+1 {{the sum 'X' cannot be reproducible: this assignment}}
    X[I] = X[I - 1] + 1;
  // body-error@+1 {{its construct can be cancelled}}
#pragma omp parallel for reduction(+ : T)
  for (int I = 0; I < N; ++I) {
    T += X[I];
#pragma omp cancel for if (X[I] < 0)
  }
}

#elif defined(CLAUSES)

struct Vector {
  double Parts[2];
  Vector operator+(const Vector &) const;
};

void refused(double *X, int N, double S, long double Wide, Vector V,
             int Count) {
  // clause-error@+1 {{the sum 'S' cannot be reproducible: a scan uses its partial sums}}
#pragma omp parallel for reduction(inscan, + : S, Count)
  for (int I = 0; I < N; ++I) {
    S += X[I];
#pragma omp scan inclusive(S, Count)
    X[I] = S;
  }
  // clause-error@+1 {{the sum 'S' cannot be reproducible: tasks take part in it}}
#pragma omp taskloop reduction(+ : S, Count)
  for (int I = 0; I < N; ++I)
    S += X[I];
  // clause-error@+1 {{tasks take part in it}}
#pragma omp task in_reduction(+ : S)
  S += 1;
  // clause-error@+2 {{the sum 'Wide' cannot be reproducible: that takes a plain addition of real or complex numbers of up to 64 bits}}
  // clause-error@+1 {{the sum 'V' cannot be reproducible}}
#pragma omp parallel reduction(+ : Wide, V) reduction(* : S)
  S *= S;
}

#else

double dot(const double *X, int N) {
  double S = 0;
  // fast-error@+2 {{the sum 'S' cannot be reproducible: -ffast-math}}
  // flush-error@+1 {{subnormal numbers are flushed to zero}}
  SUM S += X[I] * X[I];
  return S;
}

#endif
