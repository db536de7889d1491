#include "tests/timing/bench.h"

enum { ALL_STAGES = (1 << TTG_STAGES) - 1 };

static void stream_of(uint32_t core, uint32_t count, struct ttg_request request)
{
    for (uint32_t i = 0; i < count; i++)
        bench_issue(core, request);
    bench_barrier(core, ALL_STAGES);
}

static struct ttg_request write_to(uint32_t core, uint32_t bytes)
{
    return (struct ttg_request){.kind = TTG_WRITE, .remote = bench_l1(core, BENCH_DATA), .bytes = bytes};
}

static uint64_t time_writes(const char *arch, uint32_t to, uint32_t count, uint32_t bytes)
{
    bench_start(arch);
    stream_of(0, count, write_to(to, bytes));
    return bench_span(bench_replay(), 0, TTG_STREAM_RISCV_0);
}

Test(network, a_round_trip_circles_each_ring_that_it_moves_on)
{
    uint64_t self = time_writes("wormhole", 0, 1, 64);
    cr_assert_eq(time_writes("wormhole", 1, 1, 64) - self, 10 * 9);
    cr_assert_eq(time_writes("wormhole", 7, 1, 64) - self, 10 * 9);
    cr_assert_eq(time_writes("wormhole", 8, 1, 64) - self, 12 * 9);
    cr_assert_eq(time_writes("wormhole", 9, 1, 64) - self, 22 * 9);
    cr_assert_eq(time_writes("blackhole", 9, 1, 64) - time_writes("blackhole", 0, 1, 64), 29 * 9);
}

Test(network, more_bytes_never_take_less_time_or_beat_the_link)
{
    for (const struct ttg_arch *const *arch = ttg_archs; *arch; arch++) {
        uint64_t before = 0;
        for (uint32_t bytes = 1; bytes < 200000; bytes = bytes * 3 / 2 + 1) {
            uint64_t cycles = time_writes((*arch)->name, 9, 8, bytes);
            cr_assert_geq(cycles, before, "%u bytes", bytes);
            cr_assert_geq(cycles, 8 * bytes / (*arch)->flit_bytes);
            before = cycles;
        }
    }
}

static double time_two_flows(uint32_t first_to, uint32_t second_from, uint32_t second_to)
{
    bench_start("wormhole");
    stream_of(0, 100, write_to(first_to, 4096));
    stream_of(second_from, 100, write_to(second_to, 4096));
    return (double)bench_replay()->device_cycles;
}

Test(network, flows_slow_each_other_only_where_they_share_a_link)
{
    double alone = (double)(time_writes("wormhole", 2, 100, 4096) + bench_timing->kernel_start);
    ASSERT_NEAR(time_two_flows(2, 9, 11), alone, 0);
    ASSERT_NEAR(time_two_flows(2, 1, 3) / alone, 2, 0.1);
}

static const struct ttg_timeline *time_dram_readers(uint32_t second_bank)
{
    bench_start("wormhole");
    stream_of(0, 100, (struct ttg_request){.kind = TTG_READ, .remote = bench_dram(0), .bytes = 4096});
    stream_of(63, 100, (struct ttg_request){.kind = TTG_READ, .remote = bench_dram(second_bank), .bytes = 4096});
    return bench_replay();
}

Test(network, readers_of_one_bank_share_its_bandwidth)
{
    const struct ttg_timeline *apart = time_dram_readers(6), *together = time_dram_readers(0);
    double one_stream = 100 * 4096 / bench_timing->dram_rate;
    ASSERT_NEAR((double)apart->device_cycles / one_stream, 1.03, 0.03);
    ASSERT_NEAR((double)together->device_cycles / one_stream, 2.03, 0.03);
    cr_assert_eq(together->banks[0].bytes, 200 * 4096);
    cr_assert_eq(together->links[ttg_link_index((struct ttg_link){0, {1, 1}, TTG_PORT_IN})].bytes, 100 * 4096);
}

static struct ttg_request multicast_to_row(uint8_t flags, uint32_t bytes)
{
    return (struct ttg_request){
        .kind = TTG_WRITE, .flags = TTG_MULTICAST | flags, .remote = bench_rectangle(0, 7, BENCH_DATA), .bytes = bytes};
}

Test(network, a_linked_multicast_reserves_its_path_once)
{
    uint64_t cycles[2];
    for (uint32_t linked = 0; linked < 2; linked++) {
        bench_start("wormhole");
        stream_of(0, 11, multicast_to_row(linked ? TTG_LINKED : 0, 4096));
        const struct ttg_timeline *timeline = bench_replay();
        cycles[linked] = timeline->device_cycles;
        cr_assert_eq(timeline->links[ttg_link_index((struct ttg_link){0, {4, 1}, TTG_PORT_X})].bytes, 11 * 4096);
    }
    cr_assert_eq(cycles[0] - cycles[1], 10 * 8 * bench_timing->reserve_hop);
}

Test(network, a_chain_that_is_left_open_does_not_stop_the_replay)
{
    bench_start("wormhole");
    stream_of(0, 1, multicast_to_row(TTG_LINKED, 64));
    stream_of(1, 1, multicast_to_row(0, 64));
    const struct ttg_timeline *timeline = bench_replay();
    cr_assert_gt(timeline->transfers[1].end, timeline->transfers[0].end);
    cr_assert_eq(timeline->unexplained_waits, 0);
}

Test(network, a_flush_ends_before_a_barrier_and_a_barrier_sees_only_its_transaction)
{
    bench_start("wormhole");
    for (uint32_t core = 0; core < 24; core += 8)
        bench_issue(core, write_to(core + 1, 8192));
    bench_barrier(0, 1 << TTG_WRITES_LANDED);
    bench_barrier(8, 1 << TTG_WRITES_SENT);
    LOG(16, TTG_STREAM_RISCV_0, TTG_EVENT_BARRIER, .barrier = {ALL_STAGES, 0, 3});
    const struct ttg_timeline *timeline = bench_replay();
    cr_assert_gt(bench_span(timeline, 0, 0), bench_span(timeline, 8, 0) + 10 * 9);
    cr_assert_gt(bench_span(timeline, 8, 0), 8192 / 32);
    cr_assert_eq(timeline->tracks[16][0].cycles[TTG_WAITING_WRITES], 0);
}

Test(network, heavy_traffic_round_the_torus_never_deadlocks)
{
    struct test_rng rng = {3};
    for (const struct ttg_arch *const *arch = ttg_archs; *arch; arch++) {
        bench_start((*arch)->name);
        for (uint32_t i = 0; i < 64 * 200; i++) {
            struct ttg_request request = write_to(test_between(&rng, 0, 63), test_between(&rng, 0, 20000));
            request.kind = (uint8_t)test_between(&rng, TTG_READ, TTG_WRITE);
            request.vc = (uint8_t)test_between(&rng, 0, 3);
            request.remote = i % 7 ? request.remote : bench_dram(test_between(&rng, 0, 7));
            request.noc = i % 7 && i % 3 == 0;
            bench_issue(i % 64, i % 97 ? request : multicast_to_row(0, request.bytes));
        }
        for (uint32_t core = 0; core < 64; core++)
            bench_barrier(core, ALL_STAGES);
        const struct ttg_timeline *timeline = bench_replay();
        size_t landed = 0;
        for (size_t i = 0; i < timeline->transfer_count; i++)
            landed += timeline->transfers[i].end > timeline->transfers[i].start;
        cr_assert_eq(landed, 64 * 200);
        cr_assert_eq(timeline->unexplained_waits, 0);
    }
}

static double cycles_of_a_partial_write(uint32_t stride)
{
    bench_start("wormhole");
    for (uint32_t core = 0; core < 4; core++) {
        for (uint32_t i = 0; i < 200; i++)
            bench_issue(core, (struct ttg_request){
                                  .kind = TTG_WRITE, .remote = bench_dram(0) + (4 * i + core) * stride, .bytes = 32});
        bench_barrier(core, ALL_STAGES);
    }
    return (double)bench_replay()->banks[0].busy_cycles / 800;
}

Test(network, partial_writes_to_one_burst_of_dram_wait_for_one_another)
{
    const double together = cycles_of_a_partial_write(0), apart = cycles_of_a_partial_write(2048);
    ASSERT_NEAR(together, bench_timing->dram_partial_rewrite, 1);
    ASSERT_NEAR(apart, bench_timing->dram_partial_write, 2);
}
