#define REDUCE_OP PoolType::MAX
#define REDUCE_DIM ReduceDim::REDUCE_COL
#include "compute_kernel_api/reduce.h"

#define ONLY_C SKIP
#define CXX RUN
#define FIRST RUN
#define SECOND SKIP
#include "kernel.h"
