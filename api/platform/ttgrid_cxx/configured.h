// What precompiled headers only declare, since it differs from kernel to kernel.
#pragma once

#ifdef TTGRID_ASSERTS
constexpr bool ttgrid::checks_asserts = TTGRID_ASSERTS;
#else
constexpr bool ttgrid::checks_asserts = true;
#endif

#ifndef TTGRID_COMPUTE
template <bool dram>
constexpr uint32_t ttgrid::bank_count()
{
    return dram ? NUM_DRAM_BANKS : NUM_L1_BANKS;
}
#endif
