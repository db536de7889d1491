// A change of DST's width while a kernel runs. The unpacker and the packer stand still while math makes it.
#pragma once
#include <ckernel.h>
#include <ttk/math.h>

namespace ttgrid::llk
{

TTK_INLINE void wait_for_dst_width()
{
    ttk_sync();
    ttk_mail_send(TTK_MATH, 0);
    ttk_mail_receive(TTK_MATH);
}

TTK_INLINE void set_dst_width(bool wide)
{
    // Before 0.79, the other two take no part.
    constexpr bool meet = TTGRID_RELEASE >= 790;
    if (meet) {
        ttk_mail_receive(TTK_UNPACK);
        ttk_mail_receive(TTK_PACK);
    }
    ttk_math_set_wide_dst(wide);
    if (meet) {
        ttk_mail_send(TTK_UNPACK, 0);
        ttk_mail_send(TTK_PACK, 0);
    }
}

} // namespace ttgrid::llk
