/* Behind each header of api/compute/. Like all.h, it is read each time. */
#define TTGRID_API_COMPUTE
#include "ttgrid_compute/all.h"
#include "ttgrid_compute/newer.h"
