#include "ttgrid/compute.h"

#define ONLY_C RUN
#define CXX SKIP
#define FIRST SKIP
#define SECOND SKIP
#include "kernel.h"
