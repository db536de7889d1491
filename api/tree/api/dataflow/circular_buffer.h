// The tree's header, in which a data mover tells the worker when it takes a buffer's pointer.
#pragma once
#ifndef TTGRID_COMPUTE
#include <api/dataflow/noc.h>
#define fifo_rd_ptr taken_pointer(false)
#define fifo_wr_ptr taken_pointer(true)
#endif
TTGRID_BEGIN_INLINING
#include_next <api/dataflow/circular_buffer.h>
TTGRID_END_INLINING
#undef fifo_rd_ptr
#undef fifo_wr_ptr
