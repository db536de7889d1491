/* What a processor does between its calls. */
#include <string.h>

#include "tests/timing/bench.h"

static const struct language {
    const char *file, *header, *argument;
} languages[] = {
    {"kernel.c", "ttgrid/dataflow.h", "get_arg_val(0)"},
    {"kernel.cpp", "api/dataflow/dataflow_api.h", "get_arg_val<uint32_t>(0)"},
};
enum { LANGUAGES = sizeof languages / sizeof languages[0] };

/* The body is on line 5. */
static struct ttgrid_kernel *add_kernel(struct ttgrid_program *program, enum ttgrid_kernel_type type,
                                        const struct language *language, const char *body)
{
    return test_kernel(program, language->file, type, CORES(0, 0, 0, 0),
                       test_format("#include \"%s\"\n"
                                   "#define ARGUMENT %s\n"
                                   "void kernel_main(void) {\n"
                                   "    volatile uint32_t *words = (volatile uint32_t *)(uintptr_t)get_write_ptr(0);\n"
                                   "    %s\n"
                                   "}\n",
                                   language->header, language->argument, body));
}

static struct ttgrid_program *program_with_buffer(void)
{
    struct ttgrid_program *program = test_program();
    ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), 16384, NULL);
    ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, 2048);
    return program;
}

static struct ttgrid_result *run_alone(struct ttgrid_device *device, const struct language *language, const char *body,
                                       uint32_t argument, const char *check)
{
    struct ttgrid_program *program = program_with_buffer();
    ttgrid_kernel_add_runtime_args(add_kernel(program, TTGRID_READER, language, body), (struct ttgrid_range){0},
                                   ARGS(argument));
    return test_run(device, program, OPTIONS("time", "true", "check", check));
}

static double cycles_of(struct ttgrid_result *result)
{
    test_assert_clean(result);
    return ttgrid_result_get(result, 0, "device_cycles");
}

static double cycles_of_a_round(struct ttgrid_device *device, const struct language *language, const char *body)
{
    const double fewer = cycles_of(run_alone(device, language, body, 1000, "false"));
    cr_assert_eq(cycles_of(run_alone(device, language, body, 1000, "true")), fewer, "%s: %s", language->file, body);
    return (cycles_of(run_alone(device, language, body, 3000, "false")) - fewer) / 2000;
}

static const char fill[] = "for (uint32_t i = 0, n = ARGUMENT; i < n; i++) words[i] = i;";

/* Wormhole's documentation: L1 takes a store every five cycles at best, and a load takes at least eight. */
Test(own_work, loops_and_accesses_to_l1_take_time)
{
    struct ttgrid_device *device = test_device("wormhole", "1x1");
    for (const struct language *language = languages; language < languages + LANGUAGES; language++) {
        const double store = cycles_of_a_round(device, language, fill);
        cr_assert(store >= 5 && store <= 12, "%g", store);
        const double copy = cycles_of_a_round(
            device, language, "words[0] = 1; for (uint32_t i = 0, n = ARGUMENT; i < n; i++) words[i + 1] = words[i];");
        cr_assert(copy >= store + 8 && copy <= 30, "%g", copy);
        const double arithmetic = cycles_of_a_round(
            device, language, "uint32_t x = 1; for (uint32_t i = 0; i < ARGUMENT; i++) x = x * x + i; words[0] = x;");
        cr_assert(arithmetic >= 3 && arithmetic <= 30, "%g", arithmetic);
    }
}

Test(own_work, a_long_loop_is_named_as_the_bottleneck)
{
    struct ttgrid_device *device = test_device("wormhole", "1x1");
    for (const struct language *language = languages; language < languages + LANGUAGES; language++) {
        const char *text = ttgrid_result_render(run_alone(device, language, fill, 4000, "false"), TTGRID_AS_TIMING);
        cr_assert_not_null(strstr(text, "own loops and accesses to L1 are the limit"), "%s", text);
        cr_assert_not_null(strstr(text, test_format("above all at %s:5.", language->file)), "%s", text);
    }
}

/* The other thread yields before it gives what is polled for, which takes the host's time and not the chip's. */
static double cycles_of_a_poll(struct ttgrid_device *device, const struct language *language, const char *poll,
                               uint32_t yields)
{
    static const char giver[] = "noc_semaphore_set((volatile uint32_t *)(uintptr_t)get_semaphore(1), 0);"
                                "for (uint32_t i = 0, n = ARGUMENT; i < n; i++) { (void)*FLAG; ttk_yield(); }"
                                "cb_reserve_back(0, 1); cb_push_back(0, 1); noc_semaphore_set(FLAG, 1);";
    static const char flag[] = "volatile uint32_t *FLAG = (volatile uint32_t *)(uintptr_t)get_semaphore(0);";
    struct ttgrid_program *program = program_with_buffer();
    ttgrid_program_add_semaphore(program, 0, CORES(0, 0, 0, 0), 0);
    ttgrid_program_add_semaphore(program, 1, CORES(0, 0, 0, 0), 0);
    add_kernel(program, TTGRID_READER, language,
               test_format("%s %s cb_wait_front(0, 1); cb_pop_front(0, 1);", flag, poll));
    ttgrid_kernel_add_runtime_args(add_kernel(program, TTGRID_WRITER, language, test_format("%s %s", flag, giver)),
                                   (struct ttgrid_range){0}, ARGS(yields));
    return cycles_of(test_run(device, program, OPTIONS("time", "true", "check", "false")));
}

Test(own_work, the_rounds_of_a_poll_do_not_count)
{
    static const char *const polls[] = {"while (*FLAG == 0) {}", "while (*FLAG + FLAG[4] == 0) invalidate_l1_cache();",
                                        "while (!cb_pages_available_at_front(0, 1)) {}"};
    struct ttgrid_device *device = test_device("wormhole", "1x1");
    for (const struct language *language = languages; language < languages + LANGUAGES; language++) {
        for (size_t i = 0; i < sizeof polls / sizeof polls[0]; i++) {
            const double first = cycles_of_a_poll(device, language, polls[i], 1);
            cr_assert_lt(first, 2 * ttg_wormhole_timing.kernel_start + 300, "%s", polls[i]);
            for (uint32_t yields = 1; yields <= 16; yields *= 2)
                cr_assert_eq(cycles_of_a_poll(device, language, polls[i], yields), first, "%s: %s", language->file,
                             polls[i]);
        }
    }
}

static uint64_t span_of_packs(uint64_t blocks_between)
{
    bench_start("wormhole");
    for (uint32_t i = 0; i < 100; i++) {
        LOG(0, TTG_STREAM_PACK, TTG_EVENT_PACK, .tiles = {.bytes = 4096, .count = 1});
        LOG(0, TTG_STREAM_PACK, TTG_EVENT_OWN_WORK, .own_work = {.blocks = blocks_between});
    }
    return bench_span(bench_replay(), 0, TTG_STREAM_PACK);
}

Test(own_work, a_compute_processor_works_while_its_unit_does)
{
    const uint64_t packs_alone = span_of_packs(1);
    cr_assert_eq(span_of_packs(3), packs_alone);
    cr_assert_eq(span_of_packs(8), packs_alone);
    ASSERT_NEAR(span_of_packs(1001), 100 * 1000 * bench_timing->block, 100);
}
