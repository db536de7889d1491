/* Circular buffers between two data movers. */
#include "movers.h"

SCENARIO(producer_stops_short, "error cb-starved", "which holds 1 of 4 (3 pushed, 2 popped)")
{
    if (reader(0)) {
        for (uint32_t page = 0; page < 3; page++) {
            cb_reserve_back(CB_A, 1);
            cb_push_back(CB_A, 1); /* party */
        }
    }
    if (writer(0)) {
        for (uint32_t block = 0; block < 2; block++) {
            cb_wait_front(CB_A, 2); /* blame */
            cb_pop_front(CB_A, 2);
        }
    }
}

SCENARIO(push_forgotten, "error cb-starved", "never pushed them, and has returned")
{
    if (reader(0))
        cb_reserve_back(CB_A, 1); /* party */
    if (writer(0))
        cb_wait_front(CB_A, 1); /* blame */
}

SCENARIO(optional_input_on_one_side, "error cb-starved ordering", "No kernel on the core has pushed to it")
{
    if (reader(0))
        produce(CB_A, 8);
    if (writer(0)) {
        cb_wait_front(CB_A, 1);
        cb_wait_front(CB_B, 1); /* blame */
    }
}

SCENARIO(starved_on_every_core, "error cb-starved cores=4", "CB 1")
{
    if (get_arg_val(ARG_IS_READER))
        cb_wait_front(CB_B, 1); /* blame */
}

SCENARIO(growing_waits, "clean ordering", "")
{
    if (reader(0))
        produce(CB_A, 8);
    if (writer(0)) {
        for (uint32_t block = 0; block < 2; block++) {
            for (uint32_t pages = 1; pages <= 4; pages++)
                cb_wait_front(CB_A, pages);
            cb_pop_front(CB_A, 4);
        }
    }
}

SCENARIO(never_popped, "error cb-never-freed", "never popped it")
{
    if (reader(0)) {
        for (uint32_t page = 0; page < 4; page++) {
            cb_reserve_back(CB_B, 1); /* blame */
            cb_push_back(CB_B, 1);
        }
    }
    if (writer(0))
        cb_wait_front(CB_B, 1); /* party */
}

SCENARIO(pops_too_few, "error cb-never-freed", "(4 pushed, 2 popped)")
{
    if (reader(0)) {
        for (uint32_t block = 0; block < 3; block++) {
            cb_reserve_back(CB_THREE, 1);
            cb_push_back(CB_THREE, 1);
        }
        cb_reserve_back(CB_THREE, 1);
        cb_push_back(CB_THREE, 1);
        cb_reserve_back(CB_THREE, 2); /* blame */
    }
    if (writer(0)) {
        cb_wait_front(CB_THREE, 3);
        cb_pop_front(CB_THREE, 2); /* party */
    }
}

SCENARIO(sent_without_a_wait, "error cb-outside-window ordering", "which no cb_wait_front covers")
{
    if (reader(0))
        produce(CB_A, 4);
    if (writer(0)) {
        for (uint32_t page = 0; page < 4; page++) {
            noc_async_write(get_read_ptr(CB_A), out(page), PAGE); /* blame */
            noc_async_write_barrier();
            cb_pop_front(CB_A, 1);
        }
    }
}

SCENARIO(sent_beyond_the_wait, "error cb-outside-window ordering", "covers only 1 page")
{
    if (reader(0))
        produce(CB_A, 2);
    if (writer(0)) {
        cb_wait_front(CB_A, 1);                                   /* party */
        noc_async_write(get_read_ptr(CB_A) + PAGE, out(0), PAGE); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(filled_without_a_reserve, "error cb-outside-window ordering", "Call cb_reserve_back first")
{
    if (reader(0)) {
        for (uint32_t page = 0; page < 4; page++) {
            noc_async_read(in(page), get_write_ptr(CB_B), PAGE); /* blame */
            noc_async_read_barrier();
            cb_push_back(CB_B, 1); /* party */
        }
    }
    if (writer(0))
        consume(CB_B, 4);
}

SCENARIO(pops_more_than_it_waited_for, "error cb-outside-window ordering", "pops 2 pages of CB 0")
{
    if (reader(0))
        produce(CB_A, 4);
    if (writer(0)) {
        cb_wait_front(CB_A, 1); /* party */
        cb_pop_front(CB_A, 2);  /* blame */
    }
}

SCENARIO(pointer_kept_after_the_pop, "error cb-outside-window ordering", "take the pointer again")
{
    if (reader(0))
        produce(CB_B, 4);
    if (writer(0)) {
        for (uint32_t page = 0; page < 4; page++) {
            cb_wait_front(CB_B, 1);
            uint32_t address = get_read_ptr(CB_B);
            cb_pop_front(CB_B, 1);                     /* party */
            noc_async_write(address, out(page), PAGE); /* blame */
            noc_async_write_barrier();
        }
    }
}

SCENARIO(pointer_kept_after_the_push, "error cb-outside-window race", "has already given up")
{
    if (reader(0)) {
        cb_reserve_back(CB_A, 1);
        volatile uint32_t *page = words_at(get_write_ptr(CB_A));
        memset((void *)page, 0, PAGE);
        cb_push_back(CB_A, 1);
        page[3] = 1; /* blame */
    }
    if (writer(0))
        consume(CB_A, 1);
}

SCENARIO(loaded_without_a_wait, "error cb-outside-window race", "not waited for")
{
    if (reader(0))
        produce(CB_A, 1);
    if (writer(0))
        (void)words_at(get_read_ptr(CB_A))[5]; /* blame */
}

SCENARIO(ordered_by_another_buffer, "clean ordering", "")
{
    if (reader(0)) {
        produce(CB_A, 1);
        produce(CB_B, 1);
    }
    if (writer(0)) {
        cb_wait_front(CB_B, 1);
        store_page(get_read_ptr(CB_A), 0);
        cb_pop_front(CB_A, 1);
        cb_pop_front(CB_B, 1);
    }
}

SCENARIO(first_fill_without_a_reserve, "clean ordering", "")
{
    if (reader(0)) {
        noc_async_read(in(0), get_write_ptr(CB_A), PAGE);
        noc_async_read_barrier();
        cb_push_back(CB_A, 1);
    }
    if (writer(0))
        consume(CB_A, 1);
}

SCENARIO(push_without_a_reserve_under_strict, "note cb-outside-window strict",
         "pushes pages that no cb_reserve_back covers")
{
    if (reader(0))
        cb_push_back(CB_SHARD, 2); /* blame */
}

SCENARIO(send_without_a_wait_under_strict, "note cb-outside-window strict", "sends a page that no cb_wait_front covers")
{
    if (reader(0)) {
        noc_async_write(get_read_ptr(CB_SHARD), out(0), PAGE); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(textbook_order_under_strict, "silent strict", "")
{
    if (reader(0))
        produce(CB_B, 4);
    if (writer(0))
        consume(CB_B, 4);
}

SCENARIO(buffer_on_a_tensor, "silent ordering", "")
{
    if (reader(0))
        cb_push_back(CB_SHARD, SHARD_PAGES);
    if (writer(0)) {
        store_page(get_read_ptr(CB_SHARD), 0);
        cb_wait_front(CB_SHARD, SHARD_PAGES);
    }
}

SCENARIO(sent_on_after_the_push, "clean ordering", "")
{
    if (reader(0)) {
        for (uint32_t page = 0; page < 4; page++) {
            cb_reserve_back(CB_B, 1);
            uint32_t address = get_write_ptr(CB_B);
            noc_async_read(in(page), address, PAGE);
            noc_async_read_barrier();
            cb_push_back(CB_B, 1);
            store_page(address, 8 + page);
        }
    }
    if (writer(0))
        consume(CB_B, 4);
}

SCENARIO(block_filled_across_the_end, "error cb-wrap-straddle ordering", "at page 2 of CB 3")
{
    if (reader(0)) {
        get_write_ptr(CB_OUT);
        for (uint32_t block = 0; block < 2; block++) {
            cb_reserve_back(CB_THREE, 2);
            for (uint32_t page = 0; page < 2; page++)
                noc_async_read(in(page), get_write_ptr(CB_THREE) + page * PAGE, PAGE); /* blame */
            noc_async_read_barrier();
            cb_push_back(CB_THREE, 2);
        }
    }
    if (writer(0))
        consume(CB_THREE, 4);
}

SCENARIO(block_popped_across_the_end, "error cb-wrap-straddle", "pops 2 pages at page 2")
{
    if (reader(0))
        produce(CB_THREE, 4);
    if (writer(0)) {
        for (uint32_t block = 0; block < 2; block++) {
            cb_wait_front(CB_THREE, 2);
            cb_pop_front(CB_THREE, 2); /* blame */
        }
    }
}

SCENARIO(mixed_blocks_that_meet_the_end, "clean ordering", "")
{
    if (reader(0)) {
        for (uint32_t block = 0; block < 4; block++) {
            uint32_t pages = 1 + block % 2;
            cb_reserve_back(CB_THREE, 3);
            memset(l1_pointer(get_write_ptr(CB_THREE)), 0, pages * PAGE);
            cb_push_back(CB_THREE, pages);
        }
    }
    if (writer(0))
        consume(CB_THREE, 6);
}

SCENARIO(absent_on_this_core, "error cb-bad-config cores=2",
         "not declared on core (0,1). It is declared on (0,0)-(1,0).")
{
    if (get_arg_val(ARG_IS_READER))
        cb_reserve_back(CB_TOP_ROW, 1); /* blame */
}

SCENARIO(absent_as_a_destination, "error cb-bad-config", "No core has it")
{
    if (reader(0))
        noc_async_read(in(0), get_write_ptr(CB_ABSENT), PAGE); /* blame */
}

SCENARIO(absent_behind_a_pointer, "error cb-bad-config", "uses CB 9")
{
    if (reader(0))
        words_at(get_write_ptr(CB_ABSENT))[7] = 0; /* blame */
}

SCENARIO(more_pages_than_there_are, "error cb-bad-config", "waits for 3 pages of CB 1, which has only 2")
{
    if (writer(0))
        cb_wait_front(CB_B, 3); /* blame */
}

SCENARIO(pages_shorter_than_its_tiles, "error cb-bad-config", "whose pages have 1024")
{
    if (reader(0)) {
        cb_reserve_back(CB_SHORT, 1);
        noc_async_read(in(0), get_write_ptr(CB_SHORT), PAGE); /* blame */
    }
}

SCENARIO(two_formats_in_one_kernel, "warning cb-bad-config", "Float16_b on core (0,0) and Float32 on core (1,1)")
{
    if (reader(0))
        cb_reserve_back(CB_UNEVEN, 1); /* blame */
}

SCENARIO(two_addresses_for_one_index, "warning cb-bad-config", "on core (0,1) that CB is at")
{
    if (reader(0)) {
        noc_async_write(get_write_ptr(CB_UNEVEN), at(2, get_write_ptr(CB_UNEVEN)), 16); /* blame */
        noc_async_write_barrier();
    }
}

SCENARIO(absent_but_unused, "clean", "")
{
    ASSERT(get_dataformat(CB_ABSENT) == DataFormat_Invalid && get_tile_size(CB_ABSENT) == 0);
    get_write_ptr(CB_ABSENT);
}

SCENARIO(pages_never_read, "note cb-left-open", "3 pushed, the last at")
{
    if (reader(0))
        produce(CB_A, 3);
    if (writer(0))
        consume(CB_A, 1);
}

SCENARIO(waited_for_and_not_popped, "note cb-left-open", "waits for them")
{
    if (reader(0))
        cb_push_back(CB_A, 1); /* blame */
    if (writer(0))
        cb_wait_front(CB_A, 1); /* party */
}

SCENARIO(reserved_and_not_pushed, "note cb-left-open", "never pushed")
{
    if (reader(0))
        cb_reserve_back(CB_A, 1); /* blame */
}

static void send_without_popping(bool same_pages)
{
    for (uint32_t page = 0; page < 3 && reader(0); page++) {
        cb_reserve_back(CB_A, 1);
        noc_async_read(in(same_pages ? 0 : page), get_write_ptr(CB_A), PAGE);
        noc_async_read_barrier();
        cb_push_back(CB_A, 1); /* party */
    }
    for (uint32_t page = 0; page < 3 && writer(0); page++) {
        cb_wait_front(CB_A, 1); /* blame */
        store_page(get_read_ptr(CB_A), page);
    }
}

SCENARIO(old_page_taken_for_new, "warning cb-left-open", "Call cb_pop_front") { send_without_popping(false); }
SCENARIO(constant_pushed_again, "clean", "") { send_without_popping(true); }
