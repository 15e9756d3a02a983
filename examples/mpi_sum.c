// Each rank sums its share on a device, and MPI adds the ranks' sums.

#include <mpi.h>
#include <omp.h>
#include <stdio.h>

int main(int Argc, char **Argv) {
  int Rank, Ranks, LocalRank;
  MPI_Comm Node;
  MPI_Init(&Argc, &Argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  MPI_Comm_size(MPI_COMM_WORLD, &Ranks);
  // The ranks of a node take its devices in turn.
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                      &Node);
  MPI_Comm_rank(Node, &LocalRank);
  if (omp_get_num_devices())
    omp_set_default_device(LocalRank % omp_get_num_devices());

  const long N = 1 << 20;
  const long First = N * Rank / Ranks, End = N * (Rank + 1) / Ranks;
  long Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)
  for (long I = First; I < End; ++I)
    Sum += I;
  MPI_Allreduce(MPI_IN_PLACE, &Sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);

  const int Right = Sum == N * (N - 1) / 2;
  printf("rank %d of %d: %ld %s\n", Rank, Ranks, Sum, Right ? "PASS" : "FAIL");
  MPI_Finalize();
  return !Right;
}
