// A second unit for plugin.cpp.

#include <omp.h>

int getLevel() { return omp_get_level(); }
#pragma omp declare target(getLevel)
