#include "fixture.h"

const InterleavedAddrGen<true> dram{dram_base, page_bytes};
const uint32_t outbox = local + page_bytes, inbox = local + 2 * page_bytes;

static void reads()
{
    const uint64_t page = dram.get_noc_addr(7);
    noc_async_read(dram.get_noc_addr(7, 0, 1), local, page_bytes, 1);
    noc_async_read_barrier(1);
    ASSERT(holds(local, 7 * page_words, page_words));

    noc_async_read_one_packet(page + 64, local, 32);
    noc_async_read_one_packet_set_state(page, 32);
    noc_async_read_one_packet_with_state(page + 128, local + 32);
    noc_async_read_set_state(dram.get_noc_addr(8));
    noc_async_read_with_state<false>(dram.get_noc_addr(8), local + 64, 64);
    noc_async_read_inc_num_issued(1);
    noc_async_read_barrier();
    ASSERT(holds(local, 7 * page_words + 16, 8) && holds(local + 32, 7 * page_words + 32, 8));
    ASSERT(holds(local + 64, 8 * page_words, 16));

    noc_async_read_one_packet_set_state(page, 32);
    for (uint32_t trid = 1; trid <= 2; trid++) {
        noc_async_read_set_trid(trid);
        noc_async_read_one_packet_with_state_with_trid(page, 32 * trid, local + 32 * trid, trid);
    }
    noc_async_read_barrier_with_trid(2);
    ASSERT(holds(local + 64, 7 * page_words + 16, 8));
    ASSERT(ncrisc_noc_read_with_transaction_id_flushed(noc_index, 1) && holds(local + 32, 7 * page_words + 8, 8));
    noc_async_read_set_trid(0);
    ncrisc_noc_counters_init();
    dynamic_noc_local_state_init();

    // Putting the channel back leaves the rest of the state alone.
    NOC_CMD_BUF_WRITE_REG(noc_index, NCRISC_RD_CMD_BUF, NOC_CTRL,
                          NOC_CMD_CPY | NOC_CMD_RD | NOC_CMD_RESP_MARKED | NOC_CMD_VC_STATIC | NOC_CMD_STATIC_VC(1));
    noc_async_read_one_packet_with_state(page, local);
    noc_async_read_barrier();
    ASSERT(holds(local, 7 * page_words, 8));
}

// Each form writes the next 16 bytes to the peer.
static void writes()
{
    const uint64_t there = get_noc_addr(peer_x, top + row, inbox);
    count_into(outbox, 100 * core, 32);
    noc_async_write(outbox, there, 16);
    noc_async_write_one_packet(outbox + 16, there + 16, 16);
    noc_async_write_one_packet_set_state(there, 16);
    noc_async_write_one_packet_with_state(outbox + 32, inbox + 32);
    noc_async_write_set_state(there);
    noc_async_write_with_state(outbox + 48, inbox + 48, 16);
    noc_async_writes_flushed();

    noc_async_write_one_packet_with_trid(outbox + 64, there + 64, 16, 3);
    noc_async_write_one_packet_with_trid_set_state(there);
    noc_async_write_one_packet_with_trid_with_state(outbox + 80, inbox + 80, 16, 4);
    noc_async_write_flushed_with_trid(3);
    noc_async_write_barrier_with_trid(4);
    noc_async_write_set_trid(0);

    noc_async_write_one_packet<true, true>(outbox + 96, there + 96, 16);
    noc_async_posted_writes_flushed();
    noc_inline_dw_write(there + 112, 100 * core + 28);
    noc_inline_dw_write_set_state<false, true>(there + 116, 100 * core + 29);
    noc_inline_dw_write_with_state(0);
    noc_inline_dw_write_with_state<true, true, false, false, true>(100 * core + 30, inbox + 120);
    ncrisc_noc_fast_write_any_len<noc_mode>(noc_index, write_cmd_buf, outbox + 124, there + 124, 4, 1, false, false, 1,
                                            true);
    noc_async_full_barrier();
    meet();
    for (uint32_t word = 0; word < 32; word++)
        ASSERT(word_at(inbox)[word] == 100 * peer + word);
    meet();
}

static void multicasts()
{
    const uint64_t all = get_noc_multicast_addr(left, top, left + 1, top + 1, 0);
    if (core == 0) {
        noc_async_write_multicast(outbox, all | inbox, 16, 3, true);
        noc_async_write_multicast_one_packet(outbox + 16, all | (inbox + 16), 16, 3);
        noc_async_write_multicast_loopback_src(outbox + 32, all | (inbox + 32), 16, 4);
        noc_inline_mcast_dw_write(all | (inbox + 48), 0xABCD, 0x2, noc_index, NOC_MULTICAST_WRITE_VC, 0, 3);
        noc_semaphore_set(word_at(get_semaphore(1)), 5);
        noc_semaphore_set_multicast(get_semaphore(1), all | get_semaphore(1), 3);
        noc_semaphore_set_multicast_loopback_src(get_semaphore(1), all | get_semaphore(2), 4);
        noc_semaphore_set_remote(get_semaphore(1), get_noc_addr(left + 1, top + 1, get_semaphore(3)));
        noc_semaphore_inc_multicast(all | get_semaphore(4), 2, 3);
        noc_async_atomic_barrier();
        noc_async_write_barrier();
    }
    noc_semaphore_wait(word_at(get_semaphore(1)), 5);
    noc_semaphore_wait(word_at(get_semaphore(2)), 5);
    meet();
    ASSERT(holds(inbox, core ? 0 : 100, 8) && holds(inbox + 32, 8, 4));
    ASSERT(*word_at(inbox + 48) == (core ? 0xAB00 | ((100 * peer + 12) & 0xFF) : 112));
    ASSERT(*word_at(get_semaphore(3)) == (core == 3 ? 5 : 0) && *word_at(get_semaphore(4)) == (core ? 2 : 0));
}

static void buffers()
{
    ASSERT(get_tile_size(1) == 1088 && get_dataformat(1) == DataFormat::Bfp8_b);
    ASSERT(get_tile_hw(1) == 1024 && get_tile_num_faces(1) == 4);
    const uint32_t base = get_write_ptr(1);
    ASSERT(cb_pages_reservable_at_back(1, 2) && !cb_pages_available_at_front(1, 1));
    cb_reserve_back(1, 1);
    cb_push_back(1, 1);
    ASSERT(!cb_pages_reservable_at_back(1, 2) && cb_pages_available_at_front(1, 1));
    ASSERT(get_write_ptr(1) == base + 1088 && get_read_ptr(1) == base);
    cb_wait_front(1, 1);
    cb_pop_front(1, 1);
    ASSERT(get_local_cb_interface(1).fifo_rd_ptr == base + 1088 && get_local_cb_interface(1).fifo_page_size == 1088);
}

void kernel_main()
{
    reads();
    writes();
    multicasts();
    buffers();
    DPRINT << "through" << ENDL();
}
