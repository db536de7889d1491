// Takes a page and its address from platform.cpp, and mails back one of its words. Then it pushes a page.
#include "api/dataflow/circular_buffer.h"

static_assert(!DST_ACCUM_MODE && !APPROX && DST_SYNC_MODE == DstSync::SyncHalf && MATH_FIDELITY == MathFidelity::HiFi4);

// Math hands pack three turns through a semaphore that holds two.
static void take_turns()
{
    [[maybe_unused]] constexpr uint8_t turns = 0;
    MATH(t6_semaphore_init(turns, 0, 2));
    for (int turn = 0; turn < 3; turn++) {
        MATH(t6_semaphore_wait_on_max<0>(turns));
        MATH(ASSERT(semaphore_read(turns) < 2));
        MATH(t6_semaphore_post(turns));
        PACK(t6_semaphore_wait_on_zero<0>(turns));
        PACK(ASSERT(semaphore_read(turns) > 0));
        PACK(t6_semaphore_get(turns));
    }
    mop_sync();
    PACK(ASSERT(semaphore_read(turns) == 0));
}

void kernel_main()
{
    take_turns();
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
