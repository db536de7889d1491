// The part of the prelude that is precompiled. It may depend on the chip, the processor and the NoC, but on nothing
// else of a kernel's.
#pragma once
#include <ttgrid_cxx/base.h>

#include <api/alignment.h>
#include <api/debug/assert.h>
#include <api/debug/dprint.h>
#include <api/debug/kernel_profiler.hpp>
#include <hostdevcommon/common_values.hpp>
#include <hostdevcommon/kernel_structs.h>
#include <internal/circular_buffer_interface.h>
#include <internal/mod_div_lib.h>
#include <ttgrid_cxx/runtime_args.h>

#ifndef TTGRID_COMPUTE
#include <ttgrid_cxx/transfers.h>
#elif !defined(TRISC_UNPACK)
#include <sfpi.h>
#endif
