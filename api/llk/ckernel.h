// The tree's ckernel.h, with its accesses to the processor's own registers replaced by calls of the worker.
//
// The tree's headers find their neighbours before they find these, so the prelude must include this one first.
#pragma once
#include <ckernel_ops.h>
#include <tensix.h>
#include <ttgrid_llk/macro_ops.h>
#include <ttk/engine.h>
#include <ttk/vector.h>

#undef TENSIX_CFG_BASE
#define TENSIX_CFG_BASE (ttk_unsupported("an access to the Tensix configuration registers"), uintptr_t{0})

// The tree's versions get names that nothing calls.
#define cfg_reg_rmw_tensix chip_cfg_reg_rmw_tensix
#define get_dest_buffer_base chip_get_dest_buffer_base
#define get_dest_max_tiles_rt chip_get_dest_max_tiles_rt
#define init_prng_seed chip_init_prng_seed
#define instrn_buffer chip_instrn_buffer
#define invalidate_data_cache chip_invalidate_data_cache
#define load_blocking chip_load_blocking
#define mailbox_not_empty chip_mailbox_not_empty
#define mailbox_read chip_mailbox_read
#define mailbox_write chip_mailbox_write
#define mop_sync chip_mop_sync
#define read_wall_clock chip_read_wall_clock
#define reg_read chip_reg_read
#define reg_write chip_reg_write
#define semaphore_get chip_semaphore_get
#define semaphore_post chip_semaphore_post
#define semaphore_read chip_semaphore_read
#define store_blocking chip_store_blocking
#define t6_semaphore_get chip_t6_semaphore_get
#define t6_semaphore_init chip_t6_semaphore_init
#define t6_semaphore_post chip_t6_semaphore_post
#define t6_semaphore_wait_on_max chip_t6_semaphore_wait_on_max
#define t6_semaphore_wait_on_zero chip_t6_semaphore_wait_on_zero
#define tensix_sync chip_tensix_sync
#define wait(cycles) chip_wait(cycles)
#include_next <ckernel.h>
#undef cfg_reg_rmw_tensix
#undef get_dest_buffer_base
#undef get_dest_max_tiles_rt
#undef init_prng_seed
#undef instrn_buffer
#undef invalidate_data_cache
#undef load_blocking
#undef mailbox_not_empty
#undef mailbox_read
#undef mailbox_write
#undef mop_sync
#undef read_wall_clock
#undef reg_read
#undef reg_write
#undef semaphore_get
#undef semaphore_post
#undef semaphore_read
#undef store_blocking
#undef t6_semaphore_get
#undef t6_semaphore_init
#undef t6_semaphore_post
#undef t6_semaphore_wait_on_max
#undef t6_semaphore_wait_on_zero
#undef tensix_sync
#undef wait

#include <ttgrid_cxx/processor.h>

namespace ckernel
{

// In rows of DST. A 32-bit DST counts its halves as a 16-bit one does.
TTK_NO_FRAME uint32_t get_dest_buffer_base() { return ttk_dst_section() ? DEST_REGISTER_HALF_SIZE : 0; }

template <DstSync, DstTileShape Shape>
TTK_NO_FRAME uint32_t get_dest_max_tiles_rt()
{
    return ttk_dst_capacity() * 64 >> DstTileSizeLog2[static_cast<int>(Shape)];
}

TTK_NO_FRAME void init_prng_seed(uint32_t seed) { ttk_vector_seed(seed); }

// Each operation of the worker's knows by itself whether it flushes denormals.
template <uint32_t Register, uint32_t Shift, uint32_t Mask>
TTK_NO_FRAME void cfg_reg_rmw_tensix(uint32_t)
{
    constexpr uint32_t zero_flags = ALU_ACC_CTRL_Zero_Flag_disabled_src_MASK | ALU_ACC_CTRL_Zero_Flag_disabled_dst_MASK;
    if (Register != ALU_ACC_CTRL_Zero_Flag_disabled_src_ADDR32 || Mask & ~zero_flags)
        ttk_unsupported("cfg_reg_rmw_tensix");
}

TTK_NO_FRAME uint32_t reg_read(uint32_t address)
{
    if (address >= MEM_L1_SIZE)
        ttk_unsupported("reg_read of a register of the chip");
    return *reinterpret_cast<const volatile uint32_t *>(uintptr_t{address});
}

TTK_NO_FRAME void reg_write(uint32_t address, uint32_t word)
{
    if (address >= MEM_L1_SIZE)
        ttk_unsupported("reg_write of a register of the chip");
    *reinterpret_cast<volatile uint32_t *>(uintptr_t{address}) = word;
}

} // namespace ckernel
