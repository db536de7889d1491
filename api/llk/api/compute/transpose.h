// The tree's transpose.h. Its llk_* calls are those of a copy, so they are marked here for the check of their init.
#pragma once
#ifdef TRISC_UNPACK
#include <api/compute/common.h>

template <BroadcastType, bool, EltwiseBinaryReuseDestType = EltwiseBinaryReuseDestType::NONE, bool ToDst = false>
TTK_INLINE void ttgrid_unpack_transposed(uint32_t cb, uint32_t tile)
{
    ttk_unpack_a(ToDst ? TTK_INIT_COPY : TTK_INIT_TRANSPOSE, 0, cb, tile);
}
#define llk_unpack_A ttgrid_unpack_transposed
#endif
#include_next <api/compute/transpose.h>
#undef llk_unpack_A
