// The loops of same_plan.f90, whose variables' names these must have.
// NOLINTBEGIN(readability-identifier-naming)

void plain(const double *x, int n, double total) {
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int i = 0; i < n; ++i)
    total += x[i];
}

void scheduled(const int *x, int n, int largest) {
#pragma omp target teams distribute parallel for reduction(max : largest)      \
    dist_schedule(static, 1000) schedule(static)
  for (int i = 0; i < n; ++i)
    largest = x[i] > largest ? x[i] : largest;
}

static void countOne(int *h, int k) { ++h[k]; }

void bins(const int *x, int n, int *counts, int *peaks, _Bool *seen) {
#pragma omp target teams loop reduction(+ : counts[ : 500])                    \
    reduction(max : peaks[ : 2000000]) reduction(|| : seen[ : 500])
  for (int i = 0; i < n; ++i) {
    countOne(counts, x[i]);
    if (i > peaks[x[i]])
      peaks[x[i]] = i;
    seen[x[i]] = seen[x[i]] || i > 5;
  }
}

void copies(int *x, int n, int *products, int *read) {
#pragma omp target teams distribute parallel for reduction(                    \
        * : products[ : 500]) reduction(+ : read[ : 5000])
  for (int i = 0; i < n; ++i) {
    products[x[i]] *= 2;
    x[i] = read[x[i]];
  }
}

void stores(int *x, int n) {
#pragma omp target teams distribute parallel for schedule(static)
  for (int i = 0; i < n; ++i)
    x[i] = i;
}

// NOLINTEND(readability-identifier-naming)
