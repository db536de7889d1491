#define REDUCE_OP PoolType::MAX
#define REDUCE_DIM ReduceDim::REDUCE_COL
#include "api/compute/reduce.h"

#define ONLY_C SKIP
#define CXX RUN
#define FIRST SKIP
#define SECOND RUN
#include "kernel.h"
