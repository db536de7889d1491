// The tree's llk_math_common.h, which its SFPU headers include, with math's half of the DST handshake replaced.
#pragma once
#define _configure_copy_zero_flag_state_ chip_configure_copy_zero_flag_state
#define _llk_math_clear_dest_section_ chip_llk_math_clear_dest_section
#define _llk_math_dest_section_done_ chip_llk_math_dest_section_done
#define _llk_math_pack_sync_init_ chip_llk_math_pack_sync_init
#define _llk_math_wait_for_dest_available_ chip_llk_math_wait_for_dest_available
#include_next <llk_math_common.h>
#undef _configure_copy_zero_flag_state_
#undef _llk_math_clear_dest_section_
#undef _llk_math_dest_section_done_
#undef _llk_math_pack_sync_init_
#undef _llk_math_wait_for_dest_available_

namespace ckernel::math
{
// It ends the init of a plain copy.
TTK_INLINE void _configure_copy_zero_flag_state_(uint32_t /*format*/)
{
    ttk_init(TTK_INIT_COPY, 0, 0, TTK_KEEP_DENORMALS);
}
} // namespace ckernel::math

template <DstSync, bool>
TTK_INLINE void _llk_math_pack_sync_init_()
{
    ttk_dst_restart();
}
template <DstSync>
TTK_INLINE void _llk_math_wait_for_dest_available_()
{
    ttk_math_acquire();
}
template <DstSync, bool>
TTK_INLINE void _llk_math_dest_section_done_()
{
    ttk_math_commit();
}
// A kernel calls this in place of the packer's clearing, which the worker always does.
template <DstSync, bool>
TTK_INLINE void _llk_math_clear_dest_section_()
{
}
