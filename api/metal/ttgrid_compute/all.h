/* tt-metal's compute API. Each of its headers brings in the whole of it. This is read each time, for the last line. */
#ifndef TTGRID_COMPUTE
#error "This header is for compute kernels, and the kernel's type is not compute."
#endif

#include "ttgrid_compute/own_functions.h"
#include "ttgrid_compute/pooling.h"
#include "ttgrid_compute/quantization.h"
#include "ttgrid_compute/raw.h"
#include "ttgrid_compute/sorting.h"
#include "ttgrid_compute/typecast.h"

#include "ttgrid_compute/reduce_defaults.h"
