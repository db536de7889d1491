/* Semaphores, and memory that two threads share. */
#include "movers.h"

SCENARIO(reset_after_replying, "error sem-lost-update race", "Reset before replying")
{
    if (reader(0)) {
        for (uint32_t round = 0; round < 2; round++) {
            noc_semaphore_wait(get_semaphore(0), 1);
            signal(1, 1);
            noc_semaphore_set(get_semaphore(0), 0); /* blame */
        }
    }
    if (reader(1)) {
        for (uint32_t round = 1; round <= 2; round++) {
            noc_semaphore_inc(at(0, get_semaphore(0)), 1); /* party */
            noc_semaphore_wait_min(get_semaphore(1), round);
        }
        noc_async_atomic_barrier();
    }
}

SCENARIO(cleared_through_a_pointer, "error sem-lost-update race cores=3", "sets semaphore 0")
{
    if (reader(0)) {
        noc_semaphore_set(get_semaphore(0), VALID);
        noc_semaphore_set_multicast(get_semaphore(0), everyone(get_semaphore(0)), 3, false); /* party */
        noc_async_write_barrier();
    }
    if (other_reader()) {
        *words_at(get_semaphore(0)) = INVALID; /* blame */
        noc_semaphore_wait(get_semaphore(0), VALID);
    }
}

SCENARIO(cleared_after_asking, "error sem-lost-update race", "increment from")
{
    if (reader(0)) {
        signal(1, 0);
        noc_semaphore_set(scratch(), 0); /* blame */
        noc_semaphore_wait_min(scratch(), 1);
    }
    if (reader(1)) {
        noc_semaphore_wait(get_semaphore(0), 1);
        noc_semaphore_inc(at(0, scratch()), 1); /* party */
        noc_async_atomic_barrier();
    }
}

SCENARIO(reset_before_replying, "clean ordering", "")
{
    if (reader(0)) {
        for (uint32_t round = 0; round < 4; round++) {
            noc_semaphore_wait(get_semaphore(0), 3);
            *words_at(get_semaphore(0)) = 0;
            for (uint32_t to = 1; to < CORE_COUNT; to++)
                signal(to, 1);
        }
    }
    if (other_reader()) {
        for (uint32_t round = 1; round <= 4; round++) {
            signal(0, 0);
            noc_semaphore_wait(get_semaphore(1), round);
        }
    }
}

SCENARIO(stores_of_the_same_value, "clean ordering", "")
{
    if (reader(0)) {
        noc_semaphore_set(get_semaphore(0), VALID);
        noc_semaphore_wait(get_semaphore(0), VALID);
    }
    if (other_reader()) {
        noc_inline_dw_write(at(0, get_semaphore(0)), VALID);
        noc_async_write_barrier();
    }
}

SCENARIO(count_too_high, "error sem-stuck", "It is 3, after 3 increments from (1,0)-(1,1), (0,1)")
{
    if (reader(0)) {
        noc_semaphore_wait(get_semaphore(0), 4); /* blame */
        signal(1, 1);
    }
    if (other_reader()) {
        noc_semaphore_inc(at(0, get_semaphore(0)), 1); /* party */
        noc_semaphore_wait(get_semaphore(1), 1);       /* party */
    }
    if (writer(1))
        consume(CB_A, 1);
}

SCENARIO(wrong_semaphore, "error sem-stuck", "went to semaphore 2")
{
    if (reader(0)) {
        noc_semaphore_inc(at(1, get_semaphore(2)), 1); /* party */
        noc_semaphore_wait(get_semaphore(0), 1);
    }
    if (reader(1)) {
        noc_semaphore_wait(get_semaphore(1), 1); /* blame */
        signal(0, 0);
    }
}

SCENARIO(value_stepped_over, "error sem-stuck", "It is 2")
{
    if (reader(0))
        noc_semaphore_wait(get_semaphore(0), 1); /* blame */
    if (reader(1)) {
        noc_semaphore_inc(at(0, get_semaphore(0)), 2); /* party */
        noc_async_atomic_barrier();
    }
}

SCENARIO(value_that_can_be_passed, "error sem-stuck race", "Use noc_semaphore_wait_min")
{
    if (reader(0))
        noc_semaphore_wait(get_semaphore(0), 2); /* blame */
    if (other_reader()) {
        noc_semaphore_inc(at(0, get_semaphore(0)), 1); /* party */
        noc_async_atomic_barrier();
    }
}

SCENARIO(nobody_signals, "error sem-stuck cores=4", "no core has signalled it")
{
    if (get_arg_val(ARG_IS_READER))
        noc_semaphore_wait_min(get_semaphore(0), 1); /* blame */
}

SCENARIO(target_passed_under_wait_min, "clean ordering", "")
{
    if (reader(0))
        noc_semaphore_wait_min(get_semaphore(0), 2);
    if (other_reader())
        signal(0, 0);
}

SCENARIO(flag_raised_twice, "legal ordering", "")
{
    if (reader(0)) {
        for (uint32_t value = 1; value <= 2; value++)
            noc_inline_dw_write(at(1, get_semaphore(0)), value);
        noc_async_write_barrier();
    }
    if (reader(1)) {
        noc_semaphore_wait(get_semaphore(0), 1);
        noc_semaphore_wait_min(get_semaphore(0), 2);
    }
}

SCENARIO(multicast_before_the_receivers_are_ready, "error l1-race race", "nothing orders that with")
{
    if (reader(0)) {
        for (uint32_t block = 1; block <= 3; block++) {
            noc_async_write_multicast(loaded_scratch(), everyone(get_write_ptr(CB_B) + (block - 1) % 2 * PAGE), PAGE, 3,
                                      false); /* blame */
            noc_async_write_barrier();
            for (uint32_t to = 1; to < CORE_COUNT; to++)
                signal(to, 0);
        }
    }
    if (other_reader()) {
        for (uint32_t block = 1; block <= 3; block++) {
            cb_reserve_back(CB_B, 1);
            noc_semaphore_wait_min(get_semaphore(0), block);
            cb_push_back(CB_B, 1);
        }
    }
    if (writer(1))
        consume(CB_B, 3);
}

SCENARIO(two_producers, "error l1-race race", "CB 0")
{
    if (reader(0))
        produce(CB_A, 1);
    if (writer(0))
        produce(CB_A, 1);
}

SCENARIO(two_consumers, "error l1-race race", "both pop CB 0")
{
    if (reader(0)) {
        produce(CB_A, 4);
        consume_to(CB_A, 0, 1);
    }
    if (writer(0))
        consume_to(CB_A, 1, 1);
}

SCENARIO(scratch_shared_without_order, "error l1-race race", "page 0 of CB 2")
{
    volatile uint32_t *words = words_at(scratch());
    if (reader(0)) {
        for (uint32_t i = 0; i < 8; i++)
            words[i] = i; /* blame */
    }
    if (writer(0))
        sum_of(scratch(), 8);
}

SCENARIO(two_writers_and_a_later_reader, "error l1-race race", "stores to")
{
    if (reader(0)) {
        memset(l1_pointer(scratch()), 1, PAGE); /* party */
        noc_semaphore_set(get_semaphore(0), 1);
    }
    if (writer(0)) {
        memset(l1_pointer(scratch()), 2, PAGE); /* blame */
        noc_semaphore_wait(get_semaphore(0), 1);
        store_page(scratch(), 0);
    }
}

SCENARIO(shard_fetched_while_it_is_written, "error l1-race race", "core (1,0)")
{
    if (reader(0)) {
        noc_async_read(page_of(COMMON_SHARDS, 2), scratch(), PAGE); /* party */
        noc_async_read_barrier();
    }
    if (reader(1))
        memset(l1_pointer(get_common_arg_val(COMMON_SHARDS)), 0, PAGE); /* blame */
}

SCENARIO(dram_page_fetched_while_it_is_written, "error l1-race race", "page 3 of tensor out")
{
    if (reader(0)) {
        noc_async_write(loaded_scratch(), out(3), PAGE); /* blame */
        noc_async_write_barrier();
    }
    if (reader(1)) {
        noc_async_read(out(3), scratch(), PAGE); /* party */
        noc_async_read_barrier();
    }
}

SCENARIO(polled_flag, "legal ordering", "")
{
    if (reader(0)) {
        *words_at(scratch() + PAGE) = 0;
        noc_semaphore_set(get_semaphore(0), 1);
        while (*words_at(scratch() + PAGE) == 0)
            continue;
        store_page(scratch(), 0);
    }
    if (writer(0)) {
        noc_semaphore_wait(get_semaphore(0), 1);
        volatile uint32_t *words = words_at(scratch());
        for (uint32_t i = 0; i < PAGE_WORDS; i++)
            words[i] = i;
        words[PAGE_WORDS] = 1;
    }
}

SCENARIO(flags_polled_in_turn, "legal ordering", "")
{
    volatile uint32_t *flags = words_at(scratch() + PAGE);
    if (reader(0)) {
        memset((void *)flags, 0, 16);
        for (uint32_t to = 1; to < CORE_COUNT; to++)
            signal(to, 0);
        for (uint32_t from = 1; from < CORE_COUNT; from++)
            while (flags[from] == 0)
                continue;
        sum_of(scratch() + 64, 48);
    }
    if (other_reader()) {
        noc_semaphore_wait(get_semaphore(0), 1);
        noc_async_write(loaded_scratch(), at(0, scratch() + core() * 64), 64);
        noc_inline_dw_write(at(0, scratch() + PAGE + core() * 4), 1);
        noc_async_write_barrier();
    }
}

SCENARIO(halves_of_a_page, "clean ordering", "")
{
    if (reader(0)) {
        cb_reserve_back(CB_A, 1);
        noc_semaphore_set(get_semaphore(0), 1);
        noc_async_read(in(0), get_write_ptr(CB_A), PAGE / 2);
        noc_async_read_barrier();
        noc_semaphore_wait(get_semaphore(1), 1);
        cb_push_back(CB_A, 1);
        consume(CB_A, 1);
    }
    if (writer(0)) {
        noc_semaphore_wait(get_semaphore(0), 1);
        memset(l1_pointer(get_write_ptr(CB_A) + PAGE / 2), 0, PAGE / 2);
        noc_semaphore_set(get_semaphore(1), 1);
    }
}

static void fill_columns(uint32_t first, uint32_t end)
{
    volatile uint16_t *values = l1_pointer(scratch());
    for (uint32_t column = first; column < end; column++)
        for (uint32_t row = 0; row < 32; row++)
            values[row * 32 + column] = 1;
}

static void share_columns(uint32_t readers_end)
{
    if (reader(0)) {
        fill_columns(0, readers_end);
        noc_semaphore_set(get_semaphore(0), 1);
    }
    if (writer(0)) {
        fill_columns(13, 32);
        noc_semaphore_wait(get_semaphore(0), 1);
        store_page(scratch(), 0);
    }
}

SCENARIO(columns_of_a_page, "clean checked", "") { share_columns(13); }

SCENARIO(columns_that_overlap, "error l1-race race", "stores to") { share_columns(14); }

SCENARIO(producer_that_changes_between_phases, "clean ordering", "")
{
    if (reader(0)) {
        produce(CB_B, 2);
        consume_to(CB_B, 0, 2);
        noc_semaphore_set(get_semaphore(0), 1);
        consume_to(CB_B, 2, 2);
    }
    if (writer(0)) {
        noc_semaphore_wait(get_semaphore(0), 1);
        produce(CB_B, 2);
    }
}

SCENARIO(many_readers, "clean ordering", "")
{
    if (reader(0)) {
        loaded_scratch();
        for (uint32_t to = 1; to < CORE_COUNT; to++)
            signal(to, 0);
        noc_semaphore_wait(get_semaphore(1), 3);
        memset(l1_pointer(scratch()), 0, PAGE);
    }
    if (other_reader()) {
        noc_semaphore_wait(get_semaphore(0), 1);
        noc_async_read(at(0, scratch()), scratch(), PAGE);
        noc_async_read_barrier();
        signal(0, 1);
    }
}

SCENARIO(one_of_many_readers_is_not_waited_for, "error l1-race race", "fetches it")
{
    if (reader(0)) {
        noc_semaphore_wait(get_semaphore(0), 6);
        memset(l1_pointer(get_write_ptr(CB_SHARD)), 0, PAGE); /* blame */
        return;
    }
    noc_async_read(page_of(COMMON_SHARDS, 0), scratch() + get_noc_index() * PAGE, PAGE); /* party */
    noc_async_read_barrier();
    if (!writer(2))
        signal(0, 0);
}

/* Core 0 sends four pages to the others, each when all have asked for it. */
static void broadcast_pages(void)
{
    for (uint32_t page = 0; page < 4; page++) {
        noc_async_read(in(page), scratch(), PAGE);
        noc_async_read_barrier();
        noc_semaphore_wait(get_semaphore(0), 3);
        noc_semaphore_set(get_semaphore(0), 0);
        noc_async_write_multicast(scratch(), everyone(scratch()), PAGE, 3, false);
        noc_semaphore_set(get_semaphore(1), 1);
        noc_semaphore_set_multicast(get_semaphore(1), everyone(get_semaphore(1)), 3, false); /* party */
        noc_async_write_barrier();
    }
}

SCENARIO(flag_never_cleared, "error sem-stale race alone cores=3", "can return on the old value")
{
    if (reader(0))
        broadcast_pages();
    for (uint32_t page = 0; page < 4 && other_reader(); page++) {
        signal(0, 0);
        noc_semaphore_wait(get_semaphore(1), 1); /* blame */
        store_page(scratch(), 4 * core() + page);
    }
}

static void poll_for_pages(bool clears)
{
    if (reader(0))
        broadcast_pages();
    for (uint32_t page = 0; page < 4 && other_reader(); page++) {
        if (clears)
            *words_at(get_semaphore(1)) = 0;
        signal(0, 0);
        while (*words_at(get_semaphore(1)) == 0)
            invalidate_l1_cache();
        store_page(scratch(), 4 * core() + page);
    }
}

SCENARIO(polled_flag_never_cleared, "error sem-stale race alone cores=3", "can return on the old value")
{
    poll_for_pages(false);
}

SCENARIO(polled_flag_cleared, "clean ordering", "") { poll_for_pages(true); }

SCENARIO(count_never_reset, "error sem-stale race alone", "Reset the semaphore")
{
    for (uint32_t round = 1; round <= 3 && reader(0); round++) {
        noc_semaphore_wait(get_semaphore(0), 1); /* blame */
        signal(1, 1);
        loaded_scratch();
    }
    for (uint32_t round = 1; round <= 3 && reader(1); round++) {
        signal(0, 0);
        noc_semaphore_wait_min(get_semaphore(1), round);
    }
}

SCENARIO(count_never_raised, "error sem-stale race alone", "wait for the new count")
{
    for (uint32_t page = 0; page < 4 && reader(0); page++) {
        noc_async_write(loaded_scratch(), at(1, get_write_ptr(CB_A) + page * PAGE), PAGE);
        noc_async_write_barrier();
        signal(1, 0);
    }
    for (uint32_t page = 0; page < 4 && reader(1); page++) {
        noc_semaphore_wait_min(get_semaphore(0), 1); /* blame */
        store_page(get_write_ptr(CB_A) + page * PAGE, page);
    }
}

SCENARIO(flag_that_stays, "clean ordering", "")
{
    for (uint32_t sent = 0; sent < 2 && reader(0); sent++) {
        if (sent == 0)
            noc_async_write(loaded_scratch(), at(1, scratch()), PAGE);
        noc_async_write_barrier();
        signal(1, 0);
    }
    for (uint32_t page = 0; page < 4 && reader(1); page++) {
        noc_semaphore_wait_min(get_semaphore(0), 1);
        store_page(scratch(), page);
    }
}

SCENARIO(race_beside_a_flag_that_stays, "error l1-race race", "")
{
    if (reader(0)) {
        signal(1, 0);
        noc_async_read(at(1, scratch()), scratch(), PAGE);
        noc_async_read_barrier();
    }
    for (uint32_t page = 0; page < 4 && reader(1); page++) {
        noc_semaphore_wait(get_semaphore(0), 1);
        loaded_scratch();
    }
}

/* Core 0 sends four pages to core 1, each when it is asked for, and counts them there. */
static void send_counted_pages(void)
{
    for (uint32_t page = 0; page < 4 && reader(0); page++) {
        noc_semaphore_wait_min(get_semaphore(0), page + 1);
        noc_async_write(loaded_scratch(), at(1, get_write_ptr(CB_A) + page * PAGE), PAGE);
        noc_async_write_barrier();
        signal(1, 1);
    }
}

static volatile uint32_t *sent_count(void) { return words_at(get_semaphore(1)); }

SCENARIO(polled_count_never_reset, "error sem-stale race alone", "wait for the new count")
{
    send_counted_pages();
    for (uint32_t page = 0; page < 4 && reader(1); page++) {
        signal(0, 0);
        while (*sent_count() == 0) /* blame */
            invalidate_l1_cache();
        store_page(get_write_ptr(CB_A) + page * PAGE, page);
    }
}

SCENARIO(polled_count_that_happens_to_be_in_time, "error sem-stale race alone", "wait for the new count")
{
    send_counted_pages();
    for (uint32_t page = 0; page < 4 && reader(1); page++) {
        signal(0, 0);
        for (uint32_t delay = 0; delay < 20; delay++)
            loaded_scratch();
        while (*sent_count() < 1) /* blame */
            continue;
        store_page(get_write_ptr(CB_A) + page * PAGE, page);
    }
}

/* Core 0 sends all four pages, and a transfer that orders nothing tells core 1 that they have landed. */
static void receive_all_pages_early(void)
{
    for (uint32_t page = 0; page < 4 && reader(1); page++)
        signal(0, 0);
    send_counted_pages();
    for (uint32_t count = 0; reader(1) && count != 4; count = *words_at(scratch())) {
        noc_async_read(at(1, get_semaphore(1)), scratch(), 4);
        noc_async_read_barrier();
    }
}

SCENARIO(polled_count_that_was_full_from_the_start, "error sem-stale race alone", "wait for the new count")
{
    receive_all_pages_early();
    for (uint32_t page = 0; page < 4 && reader(1); page++) {
        while (*sent_count() == 0) /* blame */
            invalidate_l1_cache();
        store_page(get_write_ptr(CB_A) + page * PAGE, page);
    }
}

SCENARIO(polled_count_that_names_the_latest, "clean ordering", "")
{
    receive_all_pages_early();
    for (uint32_t round = 0, count; round < 3 && reader(1); round++) {
        while ((count = *sent_count()) == 0)
            invalidate_l1_cache();
        store_page(get_write_ptr(CB_A) + (count - 1) * PAGE, round);
    }
}

SCENARIO(polled_count_that_is_judged_later, "clean ordering", "")
{
    receive_all_pages_early();
    if (!reader(1))
        return;
    const uint32_t count = *sent_count();
    ASSERT(count != 0);
    store_page(get_write_ptr(CB_A), 0);
    if (count == 4)
        *sent_count() = 0;
}

SCENARIO(polled_for_each_new_count, "clean ordering", "")
{
    send_counted_pages();
    for (uint32_t page = 0; page < 4 && reader(1); page++) {
        signal(0, 0);
        while (*sent_count() <= page)
            invalidate_l1_cache();
        store_page(get_write_ptr(CB_A) + page * PAGE, page);
    }
}

SCENARIO(polled_count_that_says_how_many, "clean ordering", "")
{
    send_counted_pages();
    for (uint32_t done = 0, asked = 0; done < 4 && reader(1);) {
        for (; asked < 4 && asked < done + 2; asked++)
            signal(0, 0);
        const uint32_t count = *sent_count();
        if (count == 0)
            continue;
        for (; done < count; done++)
            store_page(get_write_ptr(CB_A) + done * PAGE, done);
    }
}
