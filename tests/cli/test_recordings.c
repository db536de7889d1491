/* The traces of a job of several steps. */
#include "tests/cli/fixtures.h"

#define SOFTMAX(input, output) "{'op': 'softmax', 'inputs': {'a': '" input "'}, 'output': '" output "'}"

static void release_json(void *json) { json_decref(json); }

static json_t *trace_of(const char *steps, const char *option)
{
    test_daemon_start(NULL, "2x2");
    write_matrix("a.npy", 128, 64, 1);
    write_job(test_format("{'tensors': {'a': {'file': 'a.npy'}, 'b': {}}, 'steps': [%s]}", steps));
    assert_succeeds(SUBMIT("run", "job.json", option, "trace.json"));
    json_error_t error;
    json_t *trace = json_load_file(test_path("trace.json"), 0, &error);
    cr_assert_not_null(trace, "%s", error.text);
    return test_defer(release_json, trace);
}

static const char *sort_key(json_t *event)
{
    return test_format("%02lld %02lld %s %012lld", json_integer_value(json_at(event, "sx")),
                       json_integer_value(json_at(event, "sy")), json_string_value(json_at(event, "proc")),
                       json_integer_value(json_at(event, "timestamp")));
}

Test(recordings, a_noc_trace_is_sorted_by_core_processor_and_time)
{
    size_t one = json_array_size(trace_of(SOFTMAX("a", "b"), "--noc-trace"));
    json_t *events = trace_of(SOFTMAX("a", "b") "," SOFTMAX("b", "b") "," SOFTMAX("b", "b"), "--noc-trace");
    cr_assert(one > 0 && json_array_size(events) == 3 * one);
    for (size_t i = 1; i < 3 * one; i++)
        cr_assert_str_leq(sort_key(json_array_get(events, i - 1)), sort_key(json_array_get(events, i)));
}

Test(recordings, a_timeline_has_each_step_after_the_last)
{
    size_t one = json_array_size(json_at(trace_of(SOFTMAX("a", "b"), "--trace"), "traceEvents"));
    json_t *events = json_at(trace_of(SOFTMAX("a", "b") "," SOFTMAX("b", "b"), "--trace"), "traceEvents");
    cr_assert(one > 0 && json_array_size(events) == 2 * one);
    double first_end = 0;
    for (size_t i = 0; i < 2 * one; i++) {
        json_t *time = json_at(json_array_get(events, i), "ts");
        if (i < one && json_number_value(time) > first_end)
            first_end = json_number_value(time);
        cr_assert(i < one || !time || (first_end > 0 && json_number_value(time) >= first_end));
    }
}
