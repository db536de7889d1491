/* Transfers whose ends are used too early. */
#include "movers.h"

SCENARIO(push_without_barrier, "error noc-read-early race", "Add noc_async_read_barrier for NoC 0 before the push")
{
    if (reader(0)) {
        for (uint32_t page = 0; page < 8; page++) {
            cb_reserve_back(CB_A, 1);
            noc_async_read(in(page), get_write_ptr(CB_A), PAGE); /* party */
            cb_push_back(CB_A, 1);                               /* blame */
        }
        noc_async_read_barrier();
    }
    if (writer(0))
        consume(CB_A, 8);
}

SCENARIO(barrier_of_the_write_kind, "error noc-read-early race", "page 0 of CB 0")
{
    if (reader(0)) {
        cb_reserve_back(CB_A, 1);
        noc_async_read(page_of(COMMON_L1, 1), get_write_ptr(CB_A), PAGE); /* party */
        noc_async_write_barrier();
        cb_push_back(CB_A, 1); /* blame */
    }
    if (writer(0))
        consume(CB_A, 1);
}

SCENARIO(barrier_on_the_other_noc, "error noc-read-early race blackhole", "for NoC 1")
{
    if (reader(0)) {
        noc_async_read_on(page_of(COMMON_SHARDS, 5), scratch(), PAGE, 1); /* party */
        noc_async_read_barrier();
        noc_async_write(scratch(), out(0), PAGE); /* blame */
        noc_async_read_barrier_on(1);
        noc_async_write_barrier();
    }
}

SCENARIO(barrier_for_another_id, "error noc-read-early race", "page 1 of CB 2")
{
    if (reader(0)) {
        ttk_noc_read(in(0), scratch(), PAGE, with_id(1));
        ttk_noc_read(in(1), scratch() + PAGE, PAGE, with_id(2)); /* party */
        ttk_noc_barrier(TTK_READS_LANDED, 0, 1);
        (void)words_at(scratch())[0];
        (void)words_at(scratch() + PAGE)[0]; /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(copied_before_the_barrier, "error noc-read-early race", "may still be filling it")
{
    if (reader(0)) {
        noc_async_read(in(0), scratch(), PAGE);                          /* party */
        memcpy(l1_pointer(scratch() + PAGE), l1_pointer(scratch()), 64); /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(padded_before_the_barrier, "error noc-read-early race", "stores to")
{
    if (reader(0)) {
        noc_async_read(in(0), scratch(), PAGE);        /* party */
        memset(l1_pointer(scratch() + 1024), 0, 1024); /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(word_read_before_the_barrier, "error noc-read-early race", "reads page 0 of CB 2")
{
    if (reader(0)) {
        noc_async_read(in(0), scratch(), 4); /* party */
        (void)*words_at(scratch());          /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(read_over_a_read, "error noc-read-early race", "may still be filling it")
{
    if (reader(0)) {
        noc_async_read(get_local_noc_addr(MEM_ZEROS_BASE), scratch(), MEM_ZEROS_SIZE); /* party */
        noc_async_read(in(0), scratch(), 64);                                          /* blame */
        noc_async_read_barrier();
        store_page(scratch(), 0);
    }
}

SCENARIO(many_reads_under_one_barrier, "clean ordering", "")
{
    if (reader(0)) {
        cb_reserve_back(CB_A, 4);
        for (uint32_t page = 0; page < 4; page++)
            noc_async_read(in(page), get_write_ptr(CB_A) + page * PAGE, PAGE);
        noc_async_read_barrier();
        cb_push_back(CB_A, 4);
    }
    if (writer(0))
        consume(CB_A, 4);
}

SCENARIO(push_while_the_next_block_is_read, "clean ordering", "")
{
    if (reader(0)) {
        uint32_t base = get_write_ptr(CB_A);
        cb_reserve_back(CB_A, 1);
        ttk_noc_read(in(0), base, PAGE, with_id(0));
        for (uint8_t page = 0; page < 12; page++) {
            if (page < 11) {
                cb_reserve_back(CB_A, 2);
                ttk_noc_read(in(page + 1), base + (page + 1) % 4 * PAGE, PAGE, with_id((page + 1) % 2));
            }
            ttk_noc_barrier(TTK_READS_LANDED, 0, page % 2);
            cb_push_back(CB_A, 1);
        }
    }
    if (writer(0))
        consume(CB_A, 12);
}

SCENARIO(pop_without_flush, "error noc-source-reused race", "before the pop")
{
    if (reader(0))
        produce(CB_B, 8);
    if (writer(0)) {
        for (uint32_t page = 0; page < 8; page++) {
            cb_wait_front(CB_B, 1);
            noc_async_write(get_read_ptr(CB_B), out(page), PAGE); /* party */
            cb_pop_front(CB_B, 1);                                /* blame */
        }
        noc_async_write_barrier();
    }
}

SCENARIO(pop_without_read_barrier, "error noc-source-reused race", "noc_async_read_barrier")
{
    if (reader(0))
        produce(CB_B, 3);
    if (writer(0)) {
        for (uint32_t page = 0; page < 3; page++) {
            cb_wait_front(CB_B, 1);
            noc_async_read(get_local_noc_addr(get_read_ptr(CB_B)), get_write_ptr(CB_THREE) + page * PAGE,
                           PAGE);  /* party */
            cb_pop_front(CB_B, 1); /* blame */
        }
        noc_async_read_barrier();
    }
}

SCENARIO(scratch_refilled_by_a_read, "error noc-source-reused race", "may still be sending it")
{
    if (reader(0)) {
        for (uint32_t page = 0; page < 2; page++) {
            noc_async_read(in(page), scratch(), PAGE); /* blame */
            noc_async_read_barrier();
            noc_async_write(scratch(), out(page), PAGE); /* party */
        }
        noc_async_write_barrier();
    }
}

SCENARIO(scratch_refilled_by_a_loop, "error noc-source-reused race", "stores to")
{
    if (reader(0)) {
        volatile uint16_t *values = l1_pointer(scratch());
        for (uint16_t page = 0; page < 2; page++) {
            for (uint32_t i = 0; i < PAGE / 2; i++)
                values[i] = page;                        /* blame */
            noc_async_write(scratch(), out(page), PAGE); /* party */
            noc_async_atomic_barrier();
        }
        noc_async_write_barrier();
    }
}

SCENARIO(flag_changed_behind_its_multicast, "error noc-source-reused race", "semaphore 0")
{
    if (reader(0)) {
        noc_semaphore_set(get_semaphore(0), VALID);
        noc_semaphore_set_multicast(get_semaphore(0), everyone(get_semaphore(0)), 3, false); /* party */
        noc_semaphore_set(get_semaphore(0), INVALID);                                        /* blame */
        noc_async_write_barrier();
    }
    if (other_reader())
        noc_semaphore_wait(get_semaphore(0), VALID);
}

SCENARIO(pop_after_a_flush, "clean ordering", "")
{
    if (reader(0))
        produce(CB_B, 8);
    if (writer(0)) {
        for (uint32_t page = 0; page < 8; page++) {
            cb_wait_front(CB_B, 1);
            noc_async_write(get_read_ptr(CB_B), out(page), PAGE);
            noc_async_writes_flushed();
            cb_pop_front(CB_B, 1);
        }
        noc_async_write_barrier();
    }
}

SCENARIO(early_pop_of_a_page_that_is_not_refilled, "legal ordering", "")
{
    if (reader(0))
        produce(CB_A, 2);
    if (writer(0)) {
        for (uint32_t page = 0; page < 2; page++) {
            cb_wait_front(CB_A, 1);
            uint32_t address = get_read_ptr(CB_A);
            cb_pop_front(CB_A, 1);
            noc_async_write(address, out(page), PAGE);
        }
        noc_async_write_barrier();
    }
}

SCENARIO(reuse_after_a_reply, "clean ordering", "")
{
    if (reader(0)) {
        noc_semaphore_set(get_semaphore(1), VALID);
        for (uint32_t block = 0; block < 4; block++) {
            uint32_t slot = scratch() + block % 2 * PAGE;
            noc_async_read(in(block), slot, PAGE);
            noc_async_read_barrier();
            noc_semaphore_wait(get_semaphore(0), 3);
            noc_semaphore_set(get_semaphore(0), 0);
            noc_async_write_multicast(slot, everyone(slot), PAGE, 3, true);
            noc_semaphore_set_multicast(get_semaphore(1), everyone(get_semaphore(1)), 3, false);
        }
        noc_async_write_barrier();
    }
    if (other_reader()) {
        for (uint32_t block = 0; block < 4; block++) {
            noc_semaphore_set(get_semaphore(1), INVALID);
            signal(0, 0);
            noc_semaphore_wait(get_semaphore(1), VALID);
            store_page(scratch() + block % 2 * PAGE, core() * 4 + block);
        }
    }
}

SCENARIO(signal_on_the_other_noc, "error signal-before-data race", "which can overtake it")
{
    if (reader(0)) {
        noc_async_write(loaded_scratch(), at(1, scratch()), PAGE); /* party */
        noc_semaphore_inc_on(at(1, get_semaphore(0)), 1, 1);       /* party */
        noc_async_write_barrier();
        noc_async_atomic_barrier_on(1);
    }
    if (reader(1)) {
        noc_semaphore_wait(get_semaphore(0), 1);
        noc_async_write(scratch(), out(0), PAGE); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(increment_behind_a_flushed_multicast, "error signal-before-data race cores=3", "noc_async_write_barrier")
{
    if (reader(0)) {
        noc_async_write_multicast(loaded_scratch(), everyone(scratch()), PAGE, 3, false); /* party */
        noc_async_writes_flushed();
        for (uint32_t to = 1; to < CORE_COUNT; to++)
            signal(to, 0);
        noc_async_write_barrier();
    }
    if (other_reader()) {
        noc_semaphore_wait(get_semaphore(0), 1);
        (void)words_at(scratch())[0]; /* blame */
    }
}

SCENARIO(signal_on_another_virtual_channel, "error signal-before-data race", "core (1,0)")
{
    if (reader(0)) {
        ttk_noc_write(loaded_scratch(), at(1, scratch()), PAGE, (struct ttk_route){.vc = 2}); /* party */
        noc_inline_dw_write(at(1, get_semaphore(0)), 1);                                      /* party */
        noc_async_write_barrier();
    }
    if (reader(1)) {
        while (*words_at(get_semaphore(0)) == 0)
            invalidate_l1_cache();
        memcpy(l1_pointer(scratch() + PAGE), l1_pointer(scratch()), PAGE); /* blame */
    }
}

SCENARIO(signal_to_a_third_party, "error signal-before-data race", "tensor out")
{
    if (reader(0)) {
        noc_async_write(loaded_scratch(), out(3), PAGE); /* party */
        noc_async_writes_flushed();
        signal(1, 0);
        noc_async_write_barrier();
    }
    if (reader(1)) {
        noc_semaphore_wait(get_semaphore(0), 1);
        noc_async_read(out(3), scratch(), PAGE); /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(push_behind_a_loopback, "error signal-before-data race", "before the push")
{
    if (reader(0)) {
        cb_reserve_back(CB_A, 1);
        noc_async_write_multicast_loopback_src(loaded_scratch(), everyone(get_write_ptr(CB_A)), PAGE, 4,
                                               false); /* party */
        noc_async_writes_flushed();
        cb_push_back(CB_A, 1); /* blame */
        noc_async_write_barrier();
    }
    if (writer(0))
        consume(CB_A, 1);
}

SCENARIO(signal_ahead_of_the_write, "error signal-before-data race", "Write the data first")
{
    if (reader(0)) {
        noc_semaphore_inc(at(1, get_semaphore(0)), 1);             /* party */
        noc_async_write(loaded_scratch(), at(1, scratch()), PAGE); /* party */
        noc_async_full_barrier();
    }
    if (reader(1)) {
        noc_semaphore_wait(get_semaphore(0), 1);
        noc_async_write(scratch(), out(0), PAGE); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(data_and_signal_on_one_channel, "clean ordering", "")
{
    if (reader(0)) {
        noc_async_write(loaded_scratch(), at(1, scratch()), PAGE);
        signal(1, 0);
        noc_async_write_barrier();
    }
    if (reader(1)) {
        noc_semaphore_wait(get_semaphore(0), 1);
        store_page(scratch(), 0);
    }
}

SCENARIO(increment_behind_a_write, "note signal-before-data strict checked", "may overtake")
{
    if (reader(0)) {
        noc_async_write(MEM_ZEROS_BASE, at(1, scratch()), 64); /* party */
        noc_semaphore_inc(at(1, get_semaphore(0)), 1);         /* blame */
        noc_async_full_barrier();
    }
}

SCENARIO(barrier_and_signal_on_the_other_noc, "clean ordering", "")
{
    if (reader(0)) {
        noc_async_write(loaded_scratch(), at(1, scratch()), PAGE);
        noc_async_write_barrier();
        noc_semaphore_inc_on(at(1, get_semaphore(0)), 1, 1);
        noc_async_atomic_barrier_on(1);
    }
    if (reader(1)) {
        noc_semaphore_wait(get_semaphore(0), 1);
        store_page(scratch(), 0);
    }
}

SCENARIO(write_left_outstanding, "error noc-pending-at-exit", "Add noc_async_write_barrier")
{
    if (reader(0)) {
        noc_async_write(loaded_scratch(), out(0), PAGE); /* blame */
        noc_async_read_barrier();                        /* party */
    }
}

SCENARIO(read_left_outstanding, "error noc-pending-at-exit cores=4", "1 read outstanding")
{
    if (get_arg_val(ARG_IS_READER))
        noc_async_read(in(0), scratch(), PAGE); /* blame */
}

SCENARIO(increment_left_outstanding, "warning noc-pending-at-exit",
         "does not wait for that. Add noc_async_atomic_barrier")
{
    if (reader(0)) {
        noc_semaphore_inc(at(1, get_semaphore(0)), 1); /* blame */
        noc_async_write_barrier();                     /* party */
    }
}

SCENARIO(flag_left_outstanding, "error noc-pending-at-exit", "Add noc_async_write_barrier")
{
    if (reader(0)) {
        noc_semaphore_set_multicast(get_semaphore(0), everyone(get_semaphore(0)), 3, false); /* blame */
        noc_async_atomic_barrier();                                                          /* party */
    }
}

SCENARIO(write_only_flushed, "warning noc-pending-at-exit", "sent but not acknowledged")
{
    if (reader(0)) {
        noc_async_write(loaded_scratch(), out(0), PAGE); /* blame */
        noc_async_writes_flushed();
    }
}

SCENARIO(arrival_proved_by_a_reply, "legal", "")
{
    if (reader(0)) {
        noc_async_write(loaded_scratch(), at(1, scratch()), PAGE);
        noc_semaphore_inc(at(1, get_semaphore(0)), 1);
        noc_semaphore_wait(get_semaphore(1), 1);
    }
    if (reader(1)) {
        noc_semaphore_wait(get_semaphore(0), 1);
        signal(0, 1);
    }
}

SCENARIO(posted_write_flushed, "clean", "")
{
    if (reader(0)) {
        ttk_noc_write(loaded_scratch(), out(0), PAGE, ttk_unicast(0, TTK_POSTED));
        ttk_noc_barrier(TTK_POSTED_SENT, 0, TTK_ANY_TRANSACTION);
    }
}

SCENARIO(cleared_buffers, "clean", "")
{
    for (uint32_t cb = CB_A; cb <= CB_SCRATCH && get_arg_val(ARG_IS_READER); cb++)
        memset(l1_pointer(get_write_ptr(cb)), 0, get_local_cb_interface(cb)->fifo_size);
}

SCENARIO(loop_written_out, "error noc-read-early checked alone", "The same goes for lines")
{
    if (!reader(0))
        return;
    volatile uint32_t *from = words_at(scratch()), *to = words_at(get_write_ptr(CB_THREE));
    noc_async_read(in(0), scratch(), PAGE); /* party */
    to[0] = from[0];                        /* blame */
    to[1] = from[16];
    to[2] = from[32] + from[48];
    noc_async_read_barrier();
}

SCENARIO(read_onto_its_own_source, "error l1-race checked", "two ends overlap")
{
    if (reader(0)) {
        noc_async_read(at(0, scratch() + 64), loaded_scratch(), 128); /* blame */
        noc_async_read_barrier();
    }
}
