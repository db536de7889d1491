#include <jansson.h>
#include <math.h>
#include <string.h>

#include "tests/support/support.h"

/* Core (0,0) reads DRAM, multicasts to the three others on NoC 1, and waits for ever if it is asked to. */
static const char sender[] =
    "#include \"ttgrid/dataflow.h\"\n"
    "void kernel_main(void) {\n"
    "    uint32_t data = get_write_ptr(0);\n"
    "    ttk_zone_begin(\"say \\\"hi\\\"\\\\\\n\\xff\");\n"
    "    ttk_zone_begin(\"inner\");\n"
    "    noc_async_read(get_noc_addr_from_bank_id(true, 0, get_common_arg_val(0)), data, 2048);\n"
    "    noc_async_read_barrier();\n"
    "    ttk_zone_end();\n"
    "    noc_async_write_multicast(data, get_noc_multicast_addr(19, 19, 18, 18, data), 2048, 3, false);\n"
    "    noc_async_write_barrier();\n"
    "    ttk_zone_end();\n"
    "    cb_reserve_back(0, 1);\n"
    "    cb_push_back(0, 1);\n"
    "    if (get_common_arg_val(1)) cb_reserve_back(0, 1);\n"
    "}\n";

static const char file_name[] = "a \"quoted\" é.c";

static void release(void *json) { json_decref(json); }

static json_t *rendered(struct ttgrid_result *result, enum ttgrid_rendering rendering)
{
    json_error_t error;
    json_t *json = json_loads(ttgrid_result_render(result, rendering), 0, &error);
    cr_assert_not_null(json, "line %d: %s", error.line, error.text);
    return test_defer(release, json);
}

static struct ttgrid_result *run_sender(bool hangs)
{
    struct ttgrid_device *device = test_device("wormhole", "2x2");
    struct ttgrid_tensor *tensor = test_tensor(device, test_spec(DIMS(32, 32), TTGRID_BFLOAT16), test_alloc(4096));
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel = test_kernel(program, "sender.c", TTGRID_WRITER, CORES(0, 0, 0, 0),
                                               test_format("#line 1 \"a \\\"quoted\\\" é.c\"\n%s", sender));
    ttgrid_kernel_add_common_args(kernel, ARGS(ttgrid_tensor_address(tensor), hangs));
    test_kernel(program, "idle.c", TTGRID_READER, CORES(0, 0, 1, 1), "void kernel_main(void) {}\n");
    ttgrid_program_add_cb(program, CORES(0, 0, 1, 1), 2048, NULL);
    ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, 2048);
    return test_run(device, program, OPTIONS("trace", "true", "noc_trace", "true"));
}

static double number(const json_t *object, const char *key) { return json_number_value(json_object_get(object, key)); }

static bool has(const json_t *object, const char *key, const char *text)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value && strcmp(value, text) == 0;
}

static json_t *find(const json_t *events, const char *key, const char *text)
{
    for (size_t i = 0; i < json_array_size(events); i++)
        if (has(json_array_get(events, i), key, text))
            return json_array_get(events, i);
    cr_assert_fail("no event has the %s %s", key, text);
    return NULL;
}

static long start_ns(const json_t *event) { return lround(1000 * number(event, "ts")); }
static long end_ns(const json_t *event) { return start_ns(event) + lround(1000 * number(event, "dur")); }
static bool holds(const json_t *a, const json_t *b) { return start_ns(a) <= start_ns(b) && end_ns(b) <= end_ns(a); }

/* Viewers drop slices that overlap in part, and arrows with an end outside every slice. */
static void assert_well_placed(const json_t *events, const json_t *event)
{
    bool anchored = false;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *slice = json_array_get(events, i);
        if (!has(slice, "ph", "X") || number(slice, "tid") != number(event, "tid"))
            continue;
        anchored |= holds(slice, event);
        cr_assert(holds(slice, event) || holds(event, slice) || end_ns(slice) <= start_ns(event) ||
                  end_ns(event) <= start_ns(slice));
    }
    cr_assert(anchored);
}

Test(traces, the_chrome_trace_has_nested_slices_zones_and_an_arrow_to_each_receiver)
{
    struct ttgrid_result *result = run_sender(false);
    const json_t *events = json_object_get(rendered(result, TTGRID_AS_TRACE), "traceEvents");
    uint32_t starts = 0, finishes = 0;
    long last = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (!has(event, "ph", "M") && !has(event, "ph", "C"))
            assert_well_placed(events, event);
        starts |= has(event, "ph", "s") ? 1U << (int)number(event, "id") : 0;
        finishes |= has(event, "ph", "f") ? 1U << (int)number(event, "id") : 0;
        last = end_ns(event) > last ? end_ns(event) : last;
    }
    cr_assert_eq(starts, finishes);
    cr_assert_eq(__builtin_popcount(starts), 1 + 3);
    cr_assert_eq(last, (long)ttgrid_result_get(result, 0, "device_cycles"));

    const json_t *inner = find(events, "name", "inner"), *wait = find(events, "name", "waiting for reads");
    cr_assert(holds(find(events, "name", "say \"hi\"\\??"), inner) && holds(inner, wait));
    cr_assert(has(json_object_get(wait, "args"), "file", file_name));
    cr_assert_eq(number(json_object_get(wait, "args"), "line"), 7);
    cr_assert_eq(number(json_object_get(find(events, "name", "CB 0"), "args"), "pages"), 1);
}

Test(traces, the_noc_trace_is_sorted_and_has_physical_coordinates)
{
    const json_t *events = rendered(run_sender(false), TTGRID_AS_NOC_TRACE);
    cr_assert_eq(json_array_size(events), 2 * 5 + 2);
    double before = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        double order = 1e9 * number(event, "sx") + 1e7 * number(event, "sy") + 1e6 * has(event, "proc", "NCRISC") +
                       number(event, "timestamp");
        cr_assert_geq(order, before);
        before = order;
    }
    cr_assert(has(json_array_get(events, 0), "zone", "BRISC-KERNEL"));
    cr_assert(has(json_array_get(events, 3), "zone_phase", "ZONE_END"));
    const json_t *read = find(events, "type", "READ"), *multicast = find(events, "type", "WRITE_MULTICAST");
    cr_assert(number(read, "sx") == 1 && number(read, "dx") == 0 && number(read, "dy") == 11);
    cr_assert(has(read, "noc", "NOC_1") && number(read, "vc") == -1 && number(read, "num_bytes") == 2048);
    cr_assert(number(multicast, "mcast_start_x") == 2 && number(multicast, "mcast_end_y") == 1);
}

Test(traces, the_result_accounts_for_every_cycle)
{
    const json_t *step = json_array_get(json_object_get(rendered(run_sender(false), TTGRID_AS_JSON), "steps"), 0);
    const json_t *timing = json_object_get(step, "timing"), *path = json_object_get(timing, "critical_path");
    double cycles = 0;
    for (size_t i = 0; i < json_array_size(path); i++)
        cycles += number(json_array_get(path, i), "cycles");
    cr_assert_eq(cycles, number(step, "device_cycles"));
    cr_assert_float_eq(number(timing, "microseconds"), cycles / 1000, 1e-4);
    cr_assert_eq(json_array_size(json_object_get(timing, "threads")), 5);
    cr_assert_not_null(strstr(json_string_value(json_object_get(timing, "bottleneck")), "latency of transfers"));
}

Test(traces, a_hung_program_has_a_trace_with_its_wait_but_no_estimate)
{
    struct ttgrid_result *result = run_sender(true);
    cr_assert_eq(ttgrid_result_status(result), TTGRID_FAULT);
    cr_assert(isnan(ttgrid_result_get(result, 0, "device_cycles")));
    const json_t *events = json_object_get(rendered(result, TTGRID_AS_TRACE), "traceEvents");
    cr_assert_eq(number(json_object_get(find(events, "name", "waiting for CB space"), "args"), "line"), 14);
}
