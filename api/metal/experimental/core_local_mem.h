#pragma once
#include <api/core_local_mem.h>
#ifndef TTGRID_COMPUTE
#include <experimental/noc.h>
#endif

namespace experimental
{
using ::CoreLocalMem, ::Lock;
}
