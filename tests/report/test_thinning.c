/* A report of a made-up timeline with far more in it than a page can hold. */
#include <stdlib.h>
#include <string.h>

#include "analysis/report/report.h"
#include "tests/report/page.h"

enum { CORES = 2, SPANS = 450000, LEVELS = 300000, ZONES = 100000, STEPS = 100000, LONG_WAIT = 1000000, PEAK = 99 };

static void fill_track(struct ttg_track *track, struct test_rng *rng)
{
    *track = (struct ttg_track){.runs = true, .spans = test_alloc(SPANS * sizeof *track->spans), .span_count = SPANS};
    for (uint32_t i = 0; i < SPANS; i++) {
        bool is_long = i == SPANS / 2;
        uint64_t cycles = is_long ? LONG_WAIT : test_between(rng, 1, 200);
        uint8_t activity = is_long ? TTG_WAITING_MAIL : (uint8_t)test_between(rng, 0, TTG_WAITING_SEMAPHORE);
        uint32_t subject = activity == TTG_WAITING_SEMAPHORE ? 0x20000 + i : 0;
        track->spans[i] = (struct ttg_span){track->end, track->end + cycles, 0, subject, activity};
        track->end += cycles;
        track->cycles[activity] += cycles;
    }
    track->zones = test_alloc(ZONES * sizeof *track->zones);
    for (uint64_t i = 0; i < ZONES; i++)
        track->zones[track->zone_count++] = (struct ttg_zone){100 * i, 100 * i + 60, .name = "step"};
}

static struct ttg_timeline *long_timeline(void)
{
    struct test_rng rng = {7};
    struct ttg_timeline *timeline = test_alloc(sizeof *timeline);
    for (uint32_t core = 0; core < CORES; core++)
        fill_track(&timeline->tracks[core][0], &rng);
    timeline->critical_path = test_alloc(STEPS * sizeof *timeline->critical_path);
    for (uint32_t i = 0; i < STEPS; i++, timeline->device_cycles += 500)
        timeline->critical_path[timeline->critical_step_count++] = (struct ttg_critical_step){
            timeline->device_cycles, timeline->device_cycles + 500, .core = i % CORES, .activity = (uint8_t)(i % 3)};
    timeline->cb_levels = test_alloc(LEVELS * sizeof *timeline->cb_levels);
    for (uint32_t i = 0; i < LEVELS; i++)
        timeline->cb_levels[timeline->cb_level_count++] =
            (struct ttg_cb_level){100ULL * i, 1, 3, i == LEVELS / 3 ? PEAK : (int32_t)(i % 5)};
    return timeline;
}

static char *page_of(const struct ttg_timeline *timeline, const struct ttg_transcript *transcript, size_t *size)
{
    struct ttg_chip chip;
    cr_assert(ttg_chip_init(&chip, ttg_arch_find("wormhole"), (struct ttg_xy){CORES, 1}));
    struct ttg_plan *plan = test_alloc(sizeof *plan);
    *plan = (struct ttg_plan){.chip = &chip, .memory = &(struct ttg_memory_view){0}, .kernel_count = 1};
    plan->kernels[0].source = "made_up.c";
    for (uint32_t core = 0; core < CORES; core++)
        plan->cores[core] = (struct ttg_core_plan){.kernels = {0, TTG_NO_KERNEL, TTG_NO_KERNEL}};
    struct ttg_report report = {.name = "",
                                .resources = test_path(""),
                                .plan = plan,
                                .sources = ttg_sources_open(plan, test_path("")),
                                .digest = &(struct ttg_digest){0},
                                .transcript = transcript,
                                .timeline = timeline};
    char *page = test_defer(free, ttg_report_page(&report, size));
    ttg_sources_close(report.sources);
    cr_assert_not_null(page);
    return page;
}

static bool holds(json_t *array, int64_t value, size_t first, size_t stride)
{
    for (size_t i = first; i < json_array_size(array); i += stride)
        if (integer_at(array, i) == value)
            return true;
    return false;
}

Test(thinning, bounds_the_page_and_keeps_totals_and_outliers)
{
    size_t size;
    json_t *time = member(program_of(page_of(long_timeline(), &(struct ttg_transcript){0}, &size)), "time");
    cr_assert_lt(size, 6000000);
    cr_assert(integer(time, "grain") > 0 && integer(time, "zoneGrain") > 0 && integer(time, "levelGrain") > 0);
    assert_totals_hold(time);
    cr_assert(holds(member(json_array_get(member(time, "tracks"), 0), "spans"), LONG_WAIT, 0, 1));

    json_t *level = json_array_get(member(time, "levels"), 0), *points = member(level, "points");
    cr_assert(integer(level, "core") == 1 && integer(level, "cb") == 3 && integer(level, "peak") == PEAK);
    cr_assert(holds(points, PEAK, 1, 2), "a brief peak is kept");
    cr_assert_eq(integer_at(points, json_array_size(points) - 1), (LEVELS - 1) % 5);

    json_t *zone = json_array_get(member(time, "zoneKinds"), 0);
    cr_assert_eq(integer(zone, "count"), (int64_t)CORES * ZONES);
    cr_assert_eq(integer(zone, "cycles"), 60LL * CORES * ZONES);
}

Test(thinning, keeps_the_first_and_the_last_prints)
{
    enum { LINES = 100000 };
    struct ttg_transcript transcript = {0};
    for (int i = 0; i < LINES; i++) {
        char line[32];
        snprintf(line, sizeof line, "line %d\n", i);
        ttg_transcript_add(&transcript, 0, 0, line);
    }
    size_t size;
    json_t *program = program_of(page_of(NULL, &transcript, &size));
    ttg_transcript_free(&transcript);
    json_t *first = member(program, "firstPrints"), *last = member(program, "lastPrints");
    cr_assert_lt(size, 400000);
    cr_assert_str_eq(json_string_value(json_array_get(json_array_get(first, 0), 2)), "line 0");
    cr_assert_str_eq(json_string_value(json_array_get(json_array_get(last, json_array_size(last) - 1), 2)),
                     "line 99999");
    cr_assert_eq((int64_t)(json_array_size(first) + json_array_size(last)) + integer(program, "printsLeftOut"), LINES);
}
