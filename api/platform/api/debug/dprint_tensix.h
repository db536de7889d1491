/* Prints a DST slot, always as 32 rows of 32 values. */
#pragma once
#include "ttk/compute.h"

template <bool ByFace = false>
TTK_INLINE void dprint_tensix_dest_reg(int dst = 0)
{
    ttk_dst_print(uint32_t(dst));
}
