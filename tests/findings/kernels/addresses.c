/* Addresses, arguments and crashes. */
#include <stdlib.h>

#include "movers.h"

SCENARIO(page_past_the_tensor, "error buffer-overrun", "writes page 16 of tensor out, which has 16 pages")
{
    if (reader(0)) {
        for (uint32_t page = 12; page < 20; page++)
            noc_async_write(loaded_scratch(), out(page), PAGE), noc_async_write_barrier(); /* blame */
    }
}

SCENARIO(page_past_an_l1_tensor, "error buffer-overrun", "reads page 16 of tensor l1")
{
    if (reader(0)) {
        noc_async_read(page_of(COMMON_L1, TENSOR_PAGES), scratch(), PAGE); /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(page_past_the_shards, "error buffer-overrun", "tensor shards")
{
    if (reader(0)) {
        noc_async_read(page_of(COMMON_SHARDS, CORE_COUNT * SHARD_PAGES), scratch(), PAGE); /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(write_past_a_shard, "error buffer-overrun", "past the end of tensor shards")
{
    if (reader(0)) {
        noc_async_write(scratch(), at(1, get_common_arg_val(COMMON_SHARDS) + PAGE), 2 * PAGE); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(loop_past_a_shard, "error buffer-overrun checked", "past the end of tensor shards")
{
    if (reader(0)) {
        volatile uint32_t *shard = words_at(get_write_ptr(CB_SHARD));
        for (uint32_t i = 0; i < 3 * PAGE_WORDS; i++)
            shard[i] = i; /* blame */
    }
}

SCENARIO(read_into_too_small_a_buffer, "error buffer-overrun", "2048 bytes past the end of CB 2")
{
    if (reader(0))
        noc_async_read(page_of(COMMON_SHARDS, 0), scratch() + PAGE, 2 * PAGE); /* blame */
}

SCENARIO(transfer_behind_a_buffer, "error buffer-overrun", "past the end of CB 2")
{
    if (reader(0))
        noc_async_read(in(0), scratch() + 2 * PAGE, PAGE); /* blame */
}

SCENARIO(write_past_a_remote_buffer, "error buffer-overrun", "past the end of CB 1 on core (1,0)")
{
    if (reader(0)) {
        noc_async_write(get_write_ptr(CB_A), at(1, get_write_ptr(CB_B)), 3 * PAGE); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(loop_past_a_buffer, "error buffer-overrun checked", "past the end of CB 0")
{
    if (reader(0)) {
        get_write_ptr(CB_B);
        cb_reserve_back(CB_A, 4);
        volatile uint16_t *values = l1_pointer(get_write_ptr(CB_A));
        for (uint32_t i = 0; i <= 2 * PAGE; i++)
            values[i] = 0; /* blame */
    }
}

SCENARIO(index_past_a_buffer, "error buffer-overrun checked", "past the end of CB 2")
{
    if (reader(0))
        words_at(scratch())[2 * PAGE_WORDS + 9] = 0; /* blame */
}

SCENARIO(memset_past_a_buffer, "error buffer-overrun checked", "past the end of CB 2")
{
    if (reader(0))
        memset(l1_pointer(scratch()), 0, 3 * PAGE); /* blame */
}

SCENARIO(loop_past_the_top_of_l1, "error buffer-overrun checked", "usable L1 is")
{
    volatile uint32_t *pages = words_at(get_common_arg_val(COMMON_L1));
    for (uint32_t i = 0; i < TENSOR_PAGES * PAGE_WORDS; i++)
        (void)pages[i]; /* blame */
}

SCENARIO(slack_and_zeros, "clean", "")
{
    if (reader(0)) {
        noc_async_read(page_of(COMMON_ROWS, ROWS - 1), scratch(), 32);
        noc_async_read(get_local_noc_addr(MEM_ZEROS_BASE), scratch() + PAGE, MEM_ZEROS_SIZE);
        noc_async_read_barrier();
    }
}

SCENARIO(read_rounded_up_past_the_end, "legal", "")
{
    if (reader(0)) {
        noc_async_read(page_of(COMMON_ROWS, ROWS - 1), scratch(), 64);
        noc_async_read_barrier();
    }
}

SCENARIO(neighbours_cleared_in_turn, "clean", "")
{
    if (reader(0)) {
        const uint32_t starts[] = {get_write_ptr(CB_B), scratch()};
        for (volatile uint32_t cb = 0; cb < 2; cb++)
            for (uint32_t i = 0; i < 2 * PAGE_WORDS; i++)
                words_at(starts[cb])[i] = 0;
    }
}

static void fill_pages(uint32_t address, uint32_t pages)
{
    for (uint32_t page = 0; page < pages; page++)
        noc_async_read(in(page), address + page * PAGE, PAGE);
    noc_async_read_barrier();
}

SCENARIO(transfers_step_onto_a_buffer_filled_later, "warning buffer-overrun checked alone",
         "steps off the end of CB 0, which has 8192 bytes, and fills the start of CB 1")
{
    cb_reserve_back(CB_A, 4);
    cb_reserve_back(CB_B, 1);
    const uint32_t second = get_write_ptr(CB_B);
    fill_pages(get_write_ptr(CB_A), 5);
    noc_async_read(in(9), second, PAGE); /* party */
    noc_async_read_barrier();
}

SCENARIO(transfers_step_onto_a_buffer_filled_before, "warning buffer-overrun checked alone", "fills the start of CB 1")
{
    cb_reserve_back(CB_A, 4);
    cb_reserve_back(CB_B, 1);
    noc_async_read(in(9), get_write_ptr(CB_B), PAGE); /* party */
    noc_async_read_barrier();
    fill_pages(get_write_ptr(CB_A), 5);
}

SCENARIO(strided_transfers_step_onto_pages_not_held, "warning buffer-overrun checked", "where it holds no page")
{
    get_write_ptr(CB_B);
    cb_reserve_back(CB_A, 4);
    for (uint32_t page = 0; page < 5 && reader(0); page++)
        noc_async_read(in(page), get_write_ptr(CB_A) + page * PAGE, 64); /* blame */
    noc_async_read_barrier();
}

SCENARIO(neighbours_filled_in_turn_and_then_apart, "clean", "")
{
    if (!reader(0))
        return;
    const uint32_t starts[] = {get_write_ptr(CB_B), scratch()};
    for (volatile uint32_t cb = 0; cb < 2; cb++)
        fill_pages(starts[cb], 2);
    loaded_scratch();
}

/* Looks up three words, of which the second lies `offset` bytes into the table. */
static void look_up(uint32_t table, uint32_t offset)
{
    for (volatile uint32_t i = 0; i < 3; i++)
        (void)*words_at(table + i % 2 * offset + 4); /* blame */
}

SCENARIO(sum_into_a_buffer_of_others, "warning buffer-overrun checked", "reads byte 12292 of it")
{
    if (reader(0))
        look_up(get_write_ptr(CB_A), 6 * PAGE);
}

SCENARIO(sum_into_unwritten_pages, "warning buffer-overrun checked", "behind it, in CB 3")
{
    if (reader(0)) {
        cb_reserve_back(CB_THREE, 1);
        get_write_ptr(CB_THREE);
        look_up(loaded_scratch(), 2 * PAGE);
    }
}

SCENARIO(one_line_for_two_tables, "clean", "")
{
    if (reader(0)) {
        fill_pages(get_write_ptr(CB_THREE), 1);
        look_up(loaded_scratch(), 2 * PAGE);
    }
}

SCENARIO(dram_read_off_by_16, "error noc-misaligned", "modulo 32, and the remainders are 16 and 0")
{
    if (reader(0)) {
        noc_async_read(in(0) + 16, scratch(), 64); /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(dram_read_off_by_32, "clean", "")
{
    if (reader(0)) {
        noc_async_read(in(0) + 32, scratch(), 64);
        noc_async_read_barrier();
    }
}

SCENARIO(dram_read_off_by_32_on_blackhole, "error noc-misaligned blackhole", "On Blackhole these must agree modulo 64")
{
    if (reader(0)) {
        noc_async_read(in(0) + 32, scratch(), 64); /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(write_off_by_4, "error noc-misaligned cores=4", "modulo 16")
{
    if (get_arg_val(ARG_IS_READER)) {
        noc_async_write(scratch() + 4, at(0, scratch() + PAGE), 64); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(equal_remainders_and_odd_lengths, "clean", "")
{
    if (reader(0)) {
        noc_async_read(in(0) + 6, scratch() + 6, 11);
        noc_async_read_barrier();
        noc_async_write(scratch() + 6, at(1, scratch() + 22), 11);
        noc_async_write_barrier();
    }
}

SCENARIO(logical_origin, "error noc-bad-target", "If logical core (0,0) was meant")
{
    if (reader(0)) {
        noc_async_read(get_noc_addr(0, 0, scratch()), scratch(), PAGE); /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(logical_coordinates_of_another_core, "error noc-bad-target", "If logical core (1,1) was meant")
{
    if (reader(0)) {
        noc_semaphore_inc(get_noc_addr(1, 1, get_semaphore(0)), 1); /* blame */
        noc_async_atomic_barrier();
    }
    if (reader(3))
        noc_semaphore_wait(get_semaphore(0), 1);
}

SCENARIO(logical_coordinates_on_blackhole, "error noc-bad-target blackhole", "If logical core (1,0) was meant")
{
    if (reader(0)) {
        noc_async_write(scratch(), get_noc_addr(1, 0, scratch()), PAGE); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(low_corner_first_on_noc_1, "error noc-bad-target", "the high corner comes first")
{
    if (writer(0)) {
        noc_async_write_multicast(scratch(), everyone(scratch()), PAGE, 3, false); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(semaphore_id_as_an_address, "error noc-bad-target", "belongs to the firmware")
{
    if (reader(0)) {
        noc_semaphore_inc(at(1, 0), 1); /* blame */
        noc_async_atomic_barrier();
    }
}

SCENARIO(buffer_index_as_an_address, "error noc-bad-target", "get_write_ptr")
{
    if (reader(0))
        noc_async_read(in(0), CB_A, PAGE); /* blame */
}

SCENARIO(write_into_kernel_code, "error noc-bad-target", "belongs to the firmware")
{
    if (reader(0)) {
        noc_async_write(scratch(), at(1, 0x14000), 64); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(own_core_and_high_corner_first, "clean", "")
{
    if (writer(0)) {
        noc_async_write(loaded_scratch(), get_local_noc_addr(scratch() + PAGE), PAGE);
        noc_async_write_multicast(scratch(), rectangle(3, 0, scratch()), PAGE, 3, false);
        noc_async_write_barrier();
    }
}

SCENARIO(sender_counted, "error mcast-dest-count", "because the sender is among them")
{
    if (reader(0)) {
        noc_async_write_multicast(scratch(), everyone(scratch()), PAGE, 4, false); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(sender_left_out_of_a_loopback, "error mcast-dest-count", "have 4 receivers")
{
    if (reader(0)) {
        noc_semaphore_set_multicast_loopback_src(get_semaphore(0), everyone(get_semaphore(1)), 3, false); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(multicast_to_nobody, "error mcast-dest-count", "nobody receives it")
{
    if (reader(0)) {
        noc_async_write_multicast(scratch(), rectangle(0, 0, scratch()), PAGE, 0, false); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(loopback_to_the_sender_alone, "warning mcast-dest-count", "Use a plain write")
{
    if (reader(0)) {
        noc_async_write_multicast_loopback_src(scratch(), rectangle(0, 0, scratch() + PAGE), PAGE, 1,
                                               false); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(read_inside_a_link, "error noc-linked-open", "Close it first")
{
    if (reader(0)) {
        noc_async_write_multicast(scratch(), everyone(scratch()), PAGE, 3, true); /* party */
        noc_async_read(in(0), scratch() + PAGE, PAGE);                            /* blame */
        noc_async_full_barrier();
    }
}

SCENARIO(return_inside_a_link, "error noc-linked-open", "still open")
{
    if (reader(0)) {
        noc_async_write_multicast(scratch(), everyone(scratch()), PAGE, 3, true); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(return_inside_a_link_with_receivers_waiting, "error noc-linked-open", "still open")
{
    if (reader(0)) {
        noc_async_write_multicast(scratch(), everyone(scratch()), PAGE, 3, true); /* blame */
        noc_async_write_barrier();
    }
    if (other_reader())
        noc_semaphore_wait(get_semaphore(0), VALID);
}

SCENARIO(other_noc_inside_a_link, "clean", "")
{
    if (reader(0)) {
        noc_async_write_multicast(loaded_scratch(), everyone(scratch()), PAGE, 3, true);
        noc_async_read_on(page_of(COMMON_L1, 0), scratch() + PAGE, PAGE, 1);
        noc_semaphore_set_multicast(get_semaphore(0), everyone(get_semaphore(0)), 3, false);
        noc_async_read_barrier_on(1);
        noc_async_write_barrier();
    }
}

SCENARIO(argument_missing_on_one_core, "error arg-mismatch cores=1",
         "given 2 arguments. The other 3 cores were given 3.")
{
    if (get_arg_val(ARG_IS_READER))
        get_arg_val(ARG_OPTIONAL); /* blame */
}

SCENARIO(argument_through_a_pointer, "error arg-mismatch checked", "runtime argument 4")
{
    if (reader(0))
        (void)words_at(get_arg_addr(0))[4]; /* blame */
}

SCENARIO(common_argument_missing, "error arg-mismatch", "common runtime argument 12")
{
    if (reader(0))
        get_common_arg_val(COMMON_ARGS); /* blame */
}

SCENARIO(stale_address, "error arg-mismatch", "where no tensor lies")
{
    if (reader(0)) {
        struct TensorAccessor stale = TensorAccessor(0, 0x4000000, PAGE);
        noc_async_read_page(0, &stale, scratch()); /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(count_in_place_of_an_address, "error arg-mismatch", "in the middle of a tile of tensor in")
{
    struct TensorAccessor swapped = TensorAccessor(0, 64, PAGE);
    noc_async_read_page(0, &swapped, scratch()); /* blame */
    noc_async_read_barrier();
}

SCENARIO(accessor_for_the_other_memory, "error arg-mismatch", "one in the other memory does")
{
    if (reader(0)) {
        struct TensorAccessor in_dram = TensorAccessor(0, get_common_arg_val(COMMON_L1), PAGE);
        noc_async_read_page(0, &in_dram, scratch()); /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(accessor_with_another_page_size, "error arg-mismatch", "pages of 1024 bytes for tensor in")
{
    if (reader(0)) {
        struct TensorAccessor halves = TensorAccessor(0, get_common_arg_val(COMMON_IN), PAGE / 2);
        noc_async_read_page(1, &halves, scratch()); /* blame */
        noc_async_read_barrier();
    }
}

SCENARIO(empty_tail_and_null_address, "clean", "")
{
    get_arg_addr(ARG_OPTIONAL + 1);
    TensorAccessor(0, 0, PAGE);
    (void)words_at(get_arg_addr(0))[ARG_IS_READER];
}

__attribute__((noinline)) static uint32_t fill_large_array(void)
{
    volatile uint32_t values[2048];
    for (uint32_t i = 0; i < 2048; i++)
        values[i] = *words_at(MEM_ZEROS_BASE);
    return values[7];
}

SCENARIO(large_array_in_a_leaf, "warning stack-overflow checked", "about 8")
{
    if (reader(0))
        fill_large_array();
}

__attribute__((noinline)) static uint32_t descend(uint32_t depth)
{
    volatile uint32_t values[64] = {get_arg_val(0)};
    return (depth > 0 ? descend(depth - 1) : 0) + values[0];
}

SCENARIO(deep_calls, "warning stack-overflow", "has 4 KiB of local memory")
{
    if (reader(0))
        descend(32);
}

SCENARIO(shallow_calls, "clean", "") { descend(4); }

SCENARIO(null_pointer, "error kernel-crash", "touched address 0x0")
{
    if (reader(0))
        *words_at(core()) = 1; /* blame */
}

SCENARIO(division_by_zero, "warning division-by-zero", "the quotient is all ones")
{
    if (reader(0))
        get_semaphore(get_arg_val(0) / core()); /* blame */
}

SCENARIO(division_on_idle_cores, "note division-by-zero cores=3", "")
{
    const volatile uint32_t pages = core() == 0;
    if (get_arg_val(ARG_IS_READER))
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero) */
        fill_pages(scratch() + get_arg_val(0) % pages % 2 * PAGE, pages); /* blame */
}

SCENARIO(division_on_a_core_with_work, "warning division-by-zero", "")
{
    if (get_arg_val(ARG_IS_READER))
        fill_pages(scratch() + get_arg_val(0) % core() % 2 * PAGE, 1); /* blame */
}

SCENARIO(failed_assertion, "error kernel-assert cores=3", "ASSERT(core() == 0)") { ASSERT(core() == 0); /* blame */ }

SCENARIO(endless_poll, "error timeout timeout", "still running")
{
    if (reader(0)) {
        volatile uint32_t *flag = words_at(get_semaphore(0));
        while (*flag == 0) /* blame */
            continue;
    }
}

SCENARIO(accessor_in_runtime_arguments, "error unsupported", "does not model")
{
    if (reader(0))
        TensorAccessor(4, 0, PAGE); /* blame */
}
