#include "tests/timing/bench.h"

static void increment(uint32_t from, uint32_t to)
{
    bench_issue(
        from, (struct ttg_request){.kind = TTG_INCREMENT, .remote = bench_l1(to, BENCH_FLAG), .bytes = 4, .value = 1});
}

static void land(uint32_t from, uint32_t to, uint32_t before)
{
    LOG(from, 0, TTG_EVENT_WORD_LAND, .landing = {0, to, BENCH_FLAG, before, before + 1});
}

static void wait_for(uint32_t core, uint32_t value)
{
    LOG(core, 0, TTG_EVENT_WORD_WAIT, .word = {.address = BENCH_FLAG, .value = value});
}

Test(waits, a_full_buffer_holds_back_its_producer)
{
    bench_start("wormhole");
    for (uint32_t page = 0; page < 10; page++) {
        LOG(0, 0, TTG_EVENT_CB_RESERVE, .cb = {3, 1, 0});
        LOG(0, 0, TTG_EVENT_CB_PUSH, .cb = {3, 1, 0});
        LOG(0, 1, TTG_EVENT_CB_WAIT, .cb = {3, 1, 0});
        bench_delay(0, 1, 10000);
        LOG(0, 1, TTG_EVENT_CB_POP, .cb = {3, 1, 0});
    }
    const struct ttg_timeline *timeline = bench_replay();
    ASSERT_NEAR(timeline->tracks[0][0].cycles[TTG_WAITING_CB_SPACE], (10 - BENCH_CB_PAGES) * 10000, 400);
    cr_assert_eq(timeline->cb_level_count, 20);
    for (size_t i = 0; i < timeline->cb_level_count; i++)
        cr_assert_leq((uint32_t)timeline->cb_levels[i].pages, BENCH_CB_PAGES);
}

Test(waits, the_first_signal_in_simulated_time_ends_a_wait_whichever_the_host_delivered)
{
    uint64_t spans[2];
    for (uint32_t first = 1; first <= 2; first++) {
        bench_start("wormhole");
        bench_delay(1, 0, 50000);
        increment(first, 0);
        land(first, 0, 0);
        wait_for(0, 1);
        increment(3 - first, 0);
        land(3 - first, 0, 1);
        spans[first - 1] = bench_span(bench_replay(), 0, 0);
    }
    cr_assert_eq(spans[0], spans[1]);
    cr_assert_lt(spans[0], 500);
}

Test(waits, a_semaphore_cleared_through_a_pointer_is_waited_for_again)
{
    bench_start("wormhole");
    for (uint32_t round = 0; round < 3; round++) {
        bench_delay(1, 0, 10000);
        increment(1, 0);
        land(1, 0, 0);
        wait_for(0, 1);
    }
    const struct ttg_timeline *timeline = bench_replay();
    ASSERT_NEAR(bench_span(timeline, 0, 0), 30000, 500);
    cr_assert_eq(timeline->unexplained_waits, 0);
}

Test(waits, a_semaphore_starts_at_its_initial_value)
{
    bench_start("wormhole");
    wait_for(2, 9);
    bench_delay(1, 0, 10000);
    increment(1, 0);
    land(1, 0, 5);
    wait_for(0, 6);
    const struct ttg_timeline *timeline = bench_replay();
    cr_assert_eq(timeline->tracks[2][0].cycles[TTG_WAITING_SEMAPHORE], 0);
    ASSERT_NEAR(bench_span(timeline, 0, 0), 10000, 300);
    cr_assert_eq(timeline->unexplained_waits, 0);
}

Test(waits, a_flag_in_a_short_write_ends_a_wait)
{
    bench_start("wormhole");
    for (uint32_t round = 1; round <= 2; round++) {
        bench_delay(1, 0, 10000);
        bench_issue(1, (struct ttg_request){.kind = TTG_WRITE, .remote = bench_l1(0, BENCH_FLAG), .bytes = 16});
        wait_for(0, round);
        bench_delay(0, 0, 100);
    }
    const struct ttg_timeline *timeline = bench_replay();
    ASSERT_NEAR(timeline->tracks[0][0].spans[1].end, 10000, 1000);
    ASSERT_NEAR(bench_span(timeline, 0, 0), 20000, 500);
    cr_assert_eq(timeline->unexplained_waits, 0);
}

Test(waits, a_wait_that_nothing_explains_is_counted)
{
    bench_start("wormhole");
    LOG(0, 0, TTG_EVENT_WORD_SET, .word = {.address = BENCH_FLAG});
    wait_for(0, 1);
    bench_delay(0, 0, 5000);
    const struct ttg_timeline *timeline = bench_replay();
    cr_assert_eq(timeline->unexplained_waits, 1);
    cr_assert_geq(bench_span(timeline, 0, 0), 5000);
}

Test(waits, damaged_events_are_survived)
{
    struct test_rng rng = {11};
    for (uint32_t trial = 0; trial < 20; trial++) {
        bench_start(ttg_archs[trial % 2]->name);
        for (uint32_t i = 0; i < 3000; i++) {
            union {
                struct ttg_event event;
                uint32_t words[sizeof(struct ttg_event) / 4];
            } junk;
            for (size_t word = 0; word < sizeof junk.words / 4; word++)
                junk.words[word] = test_random(&rng) % 4 ? test_random(&rng) % 4 : test_random(&rng) >> i % 32;
            junk.event.kind = (uint8_t)test_between(&rng, 0, TTG_EVENT_KINDS - 1);
            if (junk.event.kind == TTG_EVENT_ISSUE && i % 2)
                junk.event.issue.request.remote = bench_rectangle(i % 3, test_random(&rng) % 64, i % 8);
            bench_log(test_between(&rng, 0, 2), test_between(&rng, 0, TTG_STREAMS - 1), junk.event);
        }
        cr_assert_gt(bench_replay()->device_cycles, bench_timing->kernel_start);
    }
}

static void log_many_calls(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        LOG(0, 0, TTG_EVENT_INIT);
        bench_delay(0, 0, 10);
    }
}

Test(waits, a_run_past_the_budget_is_refused)
{
    bench_start_within("wormhole", 1 << 20);
    log_many_calls(1000);
    cr_assert_eq(bench_try((struct ttg_replay_options){0}), TTG_TIMING_OK);
    log_many_calls(200000);
    cr_assert_eq(bench_try((struct ttg_replay_options){0}), TTG_TIMING_TOO_LONG);
}

Test(waits, a_run_with_too_many_details_is_timed_but_not_traced)
{
    bench_start("wormhole");
    log_many_calls(TTG_TIMING_MAX_DETAILS / 2 + 1);
    cr_assert_eq(bench_try((struct ttg_replay_options){0}), TTG_TIMING_OK);
    cr_assert_eq(bench_try((struct ttg_replay_options){.detailed = true}), TTG_TIMING_TOO_DETAILED);
}

Test(waits, a_replay_can_be_cancelled)
{
    const _Atomic bool cancelled = true;
    bench_start("wormhole");
    cr_assert_eq(bench_try((struct ttg_replay_options){.cancelled = &cancelled}), TTG_TIMING_CANCELLED);
}
