// What tt-metal's firmware gives a kernel before its first line. It is precompiled, so it may depend on the chip, the
// release, the processor and the NoC, but on nothing else of a kernel's.
#pragma once
#include <ttgrid_cxx/base.h>

#include <api/debug/assert.h>
#include <api/debug/dprint.h>
#include <api/debug/kernel_profiler.hpp>
#include <hostdevcommon/common_values.hpp>
#include <hostdevcommon/kernel_structs.h>
#include <internal/mod_div_lib.h>
#include <ttgrid_cxx/runtime_args.h>

#ifdef TTGRID_COMPUTE
#include <ttgrid_llk/prelude.h>
#else
#include <api/dataflow/dataflow_api.h>
#include <ttgrid_cxx/noc_calls.h>
#endif

// g++ has no way to mark the tree's functions, but it can inline all that one function calls.
#ifndef __clang__
void kernel_main() __attribute__((flatten));
#endif
