#include "tests/timing/bench.h"

#include "chip/noc_address.h"

struct ttg_plan bench_plan;
const struct ttg_timing *bench_timing;

static struct ttg_chip chip;
static struct ttg_spool *spool;

static void free_spool(void *object) { ttg_spool_free(object); }
static void free_timeline(void *object) { ttg_timeline_free(object); }

void bench_start_within(const char *arch, size_t max_bytes)
{
    cr_assert(ttg_chip_init(&chip, ttg_arch_find(arch), (struct ttg_xy){8, 8}));
    bench_plan.chip = &chip;
    bench_timing = chip.arch->timing;
    for (uint32_t core = 0; core < chip.cores; core++)
        for (uint32_t cb = 0; cb < chip.arch->cbs; cb++)
            bench_plan.cores[core].cbs[cb].pages = BENCH_CB_PAGES;
    spool = test_defer(free_spool, ttg_spool_new(&bench_plan, max_bytes));
}

void bench_start(const char *arch) { bench_start_within(arch, (size_t)TTG_TIMING_MAX_MIB << 20); }

void bench_log(uint32_t core, uint32_t stream, struct ttg_event event)
{
    event.core = (uint16_t)core;
    event.stream = (uint8_t)stream;
    ttg_spool_add(spool, &event);
}

void bench_delay(uint32_t core, uint32_t stream, uint32_t cycles)
{
    LOG(core, stream, TTG_EVENT_MATH, .math = {TTG_MATH_SFPU, 1, 1, cycles, false});
}

void bench_issue(uint32_t core, struct ttg_request request)
{
    LOG(core, TTG_STREAM_RISCV_0, TTG_EVENT_ISSUE, .issue.request = request);
}

void bench_barrier(uint32_t core, uint32_t stages)
{
    LOG(core, TTG_STREAM_RISCV_0, TTG_EVENT_BARRIER, .barrier = {stages, 0, TTG_ANY_TRANSACTION});
}

uint64_t bench_l1(uint32_t core, uint32_t address) { return ttg_noc_address(ttg_core_virtual(&chip, core), address); }
uint64_t bench_dram(uint32_t bank) { return ttg_dram_bank_address(chip.arch, bank, 0); }

uint64_t bench_rectangle(uint32_t start_core, uint32_t end_core, uint32_t address)
{
    return bench_l1(start_core, 0) << 12 | bench_l1(end_core, address);
}

enum ttg_timing_fault bench_try(struct ttg_replay_options options)
{
    struct ttg_timeline *timeline = NULL;
    enum ttg_timing_fault fault = ttg_replay(spool, options, &timeline);
    ttg_timeline_free(timeline);
    return fault;
}

static bool is_whole(const struct ttg_track *track)
{
    uint64_t total = 0, time = track->start;
    for (uint32_t activity = 0; activity < TTG_ACTIVITIES; activity++)
        total += track->cycles[activity];
    for (size_t i = 0; i < track->span_count; time = track->spans[i++].end)
        if (track->spans[i].start != time || track->spans[i].end <= time)
            return false;
    return time == track->end && total == track->end - track->start;
}

const struct ttg_timeline *bench_replay(void)
{
    struct ttg_timeline *timeline;
    cr_assert_eq(ttg_replay(spool, (struct ttg_replay_options){.detailed = true}, &timeline), TTG_TIMING_OK);
    test_defer(free_timeline, timeline);
    bool whole = true;
    for (uint32_t i = 0; i < chip.cores * TTG_STREAMS; i++)
        whole &= is_whole(&timeline->tracks[i / TTG_STREAMS][i % TTG_STREAMS]);
    cr_assert(whole, "a track has a gap");
    uint64_t time = 0;
    for (size_t i = 0; i < timeline->critical_step_count; time = timeline->critical_path[i++].end)
        whole &= timeline->critical_path[i].start == time;
    cr_assert(whole && time == timeline->device_cycles, "the critical path has a gap");
    return timeline;
}

uint64_t bench_span(const struct ttg_timeline *timeline, uint32_t core, uint32_t stream)
{
    return timeline->tracks[core][stream].end - bench_timing->kernel_start;
}
