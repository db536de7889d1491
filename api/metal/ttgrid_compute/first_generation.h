#ifndef TTGRID_COMPUTE_GENERATION
#define TTGRID_COMPUTE_GENERATION 1
#endif

#include "ttgrid_compute/all.h"
#include "ttgrid_compute/reduce_defaults.h"
