/* tt-metal's compute API. Each of its headers brings in the whole of it, in the generation of the first one included:
 * 1 for compute_kernel_api/, 2 for api/compute/. */
#pragma once
#ifndef TTGRID_COMPUTE
#error "This header is for compute kernels, and the kernel's type is not compute."
#endif

#include "ttgrid_compute/pooling.h"
#include "ttgrid_compute/quantization.h"
#include "ttgrid_compute/raw.h"
#include "ttgrid_compute/sorting.h"

#if TTGRID_COMPUTE_GENERATION == 2
#include "ttgrid_compute/newer.h"
#endif
