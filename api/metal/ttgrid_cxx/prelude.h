// What every C++ kernel has before its first line. The builder defines the configuration ahead of it.
#pragma once
#include <ttgrid_cxx/base.h>

#include <api/alignment.h>
#include <api/compile_time_args.h>
#include <api/debug/assert.h>
#include <api/debug/dprint.h>
#include <api/debug/kernel_profiler.hpp>
#include <hostdevcommon/common_values.hpp>
#include <hostdevcommon/kernel_structs.h>
#include <internal/circular_buffer_interface.h>
#include <internal/mod_div_lib.h>
#include <ttgrid_cxx/runtime_args.h>

#ifdef TTGRID_COMPUTE
#include <ttgrid_cxx/triscs.h>
#else
#include <api/dataflow/dataflow_api.h>
#include <ttgrid_cxx/habits.h>
#endif

#ifdef TTGRID_HAS_BINDINGS
#include <experimental/kernel_args.h>
#endif
