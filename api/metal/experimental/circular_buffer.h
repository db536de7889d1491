#pragma once
#include <api/dataflow/circular_buffer.h>
#include <experimental/core_local_mem.h>

namespace experimental
{
using ::CircularBuffer;
#ifndef TTGRID_COMPUTE
using ::CircularBufferView, ::use;
#endif
} // namespace experimental
