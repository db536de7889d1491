/* The data in the reports of real programs. */
#include <string.h>

#include "tests/report/page.h"

#define HOSTILE "</script><img src=x onerror=alert(1)><!--\"'&\\"
#define KERNEL(body) "#include \"ttgrid/dataflow.h\"\nvoid kernel_main(void)\n{\n" body "}\n"

static struct ttgrid_program *program_with(const char *name, const char *source, uint32_t cb_bytes)
{
    struct ttgrid_program *program = test_program();
    test_kernel(program, name, TTGRID_READER, CORES(0, 0, 0, 0), source);
    ASSERT_OK(ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), cb_bytes, NULL));
    ASSERT_OK(ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, 2048));
    return program;
}

static json_t *report_of(struct ttgrid_device *device, const struct ttgrid_program *program)
{
    struct ttgrid_result *result = test_run(device, program, OPTIONS("report", "true", "check", "false"));
    return program_of(ttgrid_result_render(result, TTGRID_AS_REPORT));
}

static json_t *first(json_t *object, const char *key) { return json_array_get(member(object, key), 0); }

static const char *source_line(json_t *program, json_t *place)
{
    json_t *lines = member(json_array_get(member(program, "files"), (size_t)integer(place, "file")), "lines");
    int64_t number = 1;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        if (json_is_integer(json_array_get(lines, i)))
            number = integer_at(lines, i);
        else if (number++ == integer(place, "line"))
            return json_string_value(json_array_get(lines, i));
    }
    return "";
}

Test(report, of_a_job_has_each_step_and_agrees_with_the_result)
{
    test_daemon_start(NULL, "2x2");
    cr_assert_eq(RUN("cp", test_source_path("examples/tutorial/data/x.npy"), "a.npy")->status, 0);
    test_write_file("job.json", "{\"version\": 1, \"tensors\": {\"a\": {\"file\": \"a.npy\"}, \"b\": {}, \"c\": {}},"
                                "\"steps\": [{\"op\": \"matmul\", \"inputs\": {\"a\": \"a\", \"b\": \"a\"}, "
                                "\"output\": \"b\"}, {\"op\": \"softmax\", \"inputs\": {\"a\": \"b\"}, "
                                "\"output\": \"c\"}]}");
    struct test_process *run = SUBMIT("run", "job.json", "--report", "report.html", "--json");
    cr_assert_eq(run->status, 0, "%s", run->out);
    const char *page = test_read_file(test_path("report.html"), NULL);
    cr_assert_null(strstr(page + 1, "<!doctype"), "the steps share one viewer");
    cr_assert_not_null(strstr(page, "data-step=\"2\" data-title=\"softmax\""));
    json_t *programs = programs_of(page), *result = json_loads(run->out, 0, NULL);
    cr_assert_eq(json_array_size(programs), 2);
    for (size_t i = 0; i < 2; i++) {
        json_t *program = json_array_get(programs, i), *step = json_array_get(member(result, "steps"), i);
        cr_assert_str_eq(text(program, "name"), text(step, "op"));
        cr_assert_eq(integer(member(program, "time"), "cycles"), integer(step, "device_cycles"));
        cr_assert_eq(integer(member(program, "time"), "grain"), 0);
        assert_totals_hold(member(program, "time"));
    }

    json_t *time = member(json_array_get(programs, 0), "time"), *noc = member(first(result, "steps"), "noc");
    double bytes = 0;
    for (size_t i = 0; i < json_array_size(member(time, "dramRates")); i++)
        bytes += json_number_value(json_array_get(member(time, "dramRates"), i)) * (double)integer(time, "sliceCycles");
    cr_assert_float_eq(bytes, (double)(integer(noc, "dram_read_bytes") + integer(noc, "dram_write_bytes")), 10);
    json_decref(result);
}

Test(report, of_a_hang_marks_the_cause_and_quotes_a_long_file)
{
    struct ttgrid_program *program =
        program_with("reader.c", test_format(KERNEL("// %0200000d\n\n\n\n\ncb_wait_front(0, 1);\n"), 0), 4096);
    json_t *report = report_of(test_device(NULL, "1x1"), program), *wait = first(report, "waits");
    cr_assert(json_is_false(member(report, "completed")) && json_is_true(member(wait, "cause")));
    cr_assert_str_eq(text(wait, "subject"), "1 page of CB 0");
    cr_assert_str_eq(text(first(report, "findings"), "code"), "cb-starved");
    cr_assert_str_eq(source_line(report, wait), "cb_wait_front(0, 1);");
    cr_assert(json_is_false(member(first(report, "files"), "whole")));
}

Test(report, of_a_program_that_does_not_fit_has_its_l1_map)
{
    json_t *report = report_of(test_device(NULL, "1x1"), program_with("reader.c", KERNEL(""), 2 << 20));
    cr_assert(json_is_false(member(report, "launched")));
    cr_assert_str_eq(text(first(report, "findings"), "code"), "l1-overflow");
    cr_assert_eq(integer(first(first(report, "cores"), "cbs"), "pages"), 1024);
}

Test(report, keeps_hostile_text_as_text)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_spec *spec = test_spec(DIMS(32, 32), TTGRID_BFLOAT16);
    ASSERT_OK(ttgrid_spec_set_memory(spec, TTGRID_L1));
    ASSERT_OK(ttgrid_spec_set_name(spec, HOSTILE));
    test_tensor(device, spec, NULL);
    const char *source = KERNEL("DPRINTF(\"</script>\\n\\xff\\xc3<b>\\n\\xc3\\xa9\\x01\\n\");\n"
                                "cb_wait_front(0, 1); /* \xfe" HOSTILE " */\n");
    json_t *report = report_of(device, program_with("<img src=x onerror=alert(1)>'.c", source, 4096));
    cr_assert_str_eq(text(first(report, "tensors"), "name"), HOSTILE);
    cr_assert_not_null(strstr(text(first(report, "kernels"), "source"), "<img src=x onerror=alert(1)>'.c"));
    cr_assert_str_eq(source_line(report, first(report, "waits")), "cb_wait_front(0, 1); /* ?" HOSTILE " */");
    json_t *printed = first(report, "firstPrints");
    cr_assert_str_eq(json_string_value(json_array_get(printed, 2)), "</script>");
    cr_assert_str_eq(json_string_value(json_array_get(printed, 3)), "?\?<b>");
    cr_assert_str_eq(json_string_value(json_array_get(printed, 4)), "\xc3\xa9\x01");
}

Test(report, of_a_run_too_long_for_a_trace_is_a_sketch)
{
    const char *source = KERNEL("for (int i = 0; i < 1520000; i++) {\n"
                                "cb_reserve_back(0, 1); cb_push_back(0, 1); cb_wait_front(0, 1); cb_pop_front(0, 1);\n"
                                "if (i % 500 == 0) { noc_semaphore_inc(get_local_noc_addr(get_semaphore(0)), 1);"
                                "noc_async_atomic_barrier(); }\n}\n");
    struct ttgrid_program *program = program_with("reader.c", source, 4096);
    ASSERT_OK(ttgrid_program_add_semaphore(program, 0, CORES(0, 0, 0, 0), 0));
    json_t *time = member(report_of(test_device(NULL, "1x1"), program), "time");
    cr_assert(json_is_true(member(time, "sketched")));
    cr_assert_gt(json_array_size(member(first(time, "tracks"), "spans")), 100);
    assert_totals_hold(time);
}
