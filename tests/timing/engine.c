#include "tests/timing/bench.h"

enum { ROUNDS = 100, TILES = 4 };

struct work {
    uint32_t kind, phases, tile_bytes, sfpu_cycles, packs;
};

static const struct ttg_timeline *time_rounds(struct work work)
{
    bench_start("wormhole");
    for (uint32_t round = 0; round < ROUNDS; round++) {
        LOG(0, TTG_STREAM_MATH, TTG_EVENT_DST_ACQUIRE);
        LOG(0, TTG_STREAM_UNPACK, TTG_EVENT_FEED, .feed_bytes = work.tile_bytes * TILES);
        LOG(0, TTG_STREAM_MATH, TTG_EVENT_MATH, .math = {work.kind, TILES, work.phases, 0, true});
        if (work.sfpu_cycles)
            bench_delay(0, TTG_STREAM_MATH, work.sfpu_cycles);
        LOG(0, TTG_STREAM_MATH, TTG_EVENT_DST_COMMIT);
        LOG(0, TTG_STREAM_PACK, TTG_EVENT_DST_WAIT);
        for (uint32_t i = 0; i < work.packs; i++)
            LOG(0, TTG_STREAM_PACK, TTG_EVENT_PACK, .tiles = {.bytes = 2048, .count = 1});
        LOG(0, TTG_STREAM_PACK, TTG_EVENT_DST_RELEASE);
    }
    return bench_replay();
}

static void assert_paced_by(struct work work, uint32_t stream, enum ttg_activity activity)
{
    const struct ttg_timeline *timeline = time_rounds(work);
    uint64_t critical = 0;
    for (size_t i = 0; i < timeline->critical_step_count; i++)
        if (timeline->critical_path[i].activity == activity)
            critical += timeline->critical_path[i].end - timeline->critical_path[i].start;
    double total = (double)timeline->device_cycles;
    ASSERT_NEAR((double)timeline->tracks[0][stream].cycles[activity] / total, 1, 0.12);
    ASSERT_NEAR((double)critical / total, 1, 0.12);
}

Test(engine, the_slowest_unit_sets_the_pace_and_is_the_critical_path)
{
    assert_paced_by((struct work){TTG_MATH_MATMUL, 4, 2048, 0, 4}, TTG_STREAM_MATH, TTG_DOING_MATH);
    assert_paced_by((struct work){TTG_MATH_MATMUL, 1, 4096, 0, 4}, TTG_STREAM_UNPACK, TTG_DOING_UNPACK);
    assert_paced_by((struct work){TTG_MATH_MATMUL, 1, 576, 0, 8}, TTG_STREAM_PACK, TTG_DOING_PACK);
    assert_paced_by((struct work){TTG_MATH_COPY, 1, 2048, 4000, 4}, TTG_STREAM_MATH, TTG_DOING_SFPU);
}

Test(engine, each_phase_of_fidelity_costs_16_cycles_a_product_or_a_little_more)
{
    uint64_t before = 0;
    for (uint32_t phases = 1; phases <= 4; phases++) {
        const struct ttg_timeline *timeline = time_rounds((struct work){TTG_MATH_MATMUL, phases, 576, 0, 1});
        cr_assert_eq(timeline->flops, 2ULL * 32 * 32 * 32 * TILES * ROUNDS);
        uint64_t cycles = timeline->tracks[0][TTG_STREAM_MATH].cycles[TTG_DOING_MATH];
        if (phases > 1)
            ASSERT_NEAR((double)(cycles - before) / (TILES * ROUNDS), 16.6, 0.6);
        before = cycles;
    }
}

Test(engine, with_all_of_dst_as_one_section_math_and_pack_take_turns)
{
    const struct work work = {TTG_MATH_MATMUL, 4, 576, 0, 8};
    double halves = (double)time_rounds(work)->device_cycles;
    bench_plan.kernels[0].compute.full_sync = true;
    ASSERT_NEAR((double)time_rounds(work)->device_cycles / halves, 1.9, 0.15);
}
