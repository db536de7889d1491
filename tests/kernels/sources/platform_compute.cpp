// Takes a page and its address from platform.cpp, and mails back one of its words. Then it pushes a page.
#include "api/dataflow/circular_buffer.h"

static_assert(!DST_ACCUM_MODE && !APPROX && DST_SYNC_MODE == DstSync::SyncHalf && MATH_FIDELITY == MathFidelity::HiFi4);

void kernel_main()
{
    const uint32_t address = mailbox_read(ThreadId::BriscThreadId);
    UNPACK(tensix_sync());

    CircularBuffer buffer(1);
    buffer.wait_front(1);
    ASSERT(address == buffer.get_tile_address(0));
    UNPACK(ASSERT(address == buffer.get_read_ptr() << cb_addr_shift));
    [[maybe_unused]] const uint32_t word = buffer.read_tile_value(0, 15);
    PACK(mailbox_write(ThreadId::BriscThreadId, word));
    buffer.pop_front(1);

    CircularBuffer out(16);
    out.reserve_back(1);
    out.push_back(1);
    PACK(mailbox_write(ThreadId::BriscThreadId, out.get_write_ptr() << cb_addr_shift));
}
