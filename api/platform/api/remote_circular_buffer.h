// Global circular buffers are not modelled. Kernels that use none include this too, so only a call is an error.
#pragma once
#include <ttgrid_cxx/base.h>

#define TTGRID_NO_GLOBAL_CB(name)                                                                                      \
    template <auto... options, class... Args>                                                                          \
    void name(Args...)                                                                                                 \
    {                                                                                                                  \
        static_assert(sizeof...(Args) == SIZE_MAX, "ttgrid does not model global circular buffers");                   \
    }

namespace experimental
{
TTGRID_NO_GLOBAL_CB(remote_cb_wait_front)
TTGRID_NO_GLOBAL_CB(remote_cb_pop_front)
TTGRID_NO_GLOBAL_CB(remote_cb_reserve_back)
TTGRID_NO_GLOBAL_CB(remote_cb_push_back_and_write_pages)
TTGRID_NO_GLOBAL_CB(remote_cb_sender_barrier)
TTGRID_NO_GLOBAL_CB(resize_remote_sender_cb_interface)
TTGRID_NO_GLOBAL_CB(update_remote_cb_config_in_l1)
} // namespace experimental
