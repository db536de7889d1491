/* Programs, and what comes back from them. */
#include <jansson.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/support.h"

#define KERNEL(body) "#include \"ttgrid/dataflow.h\"\nvoid kernel_main(void)\n{\n" body "\n}\n"

static struct ttgrid_program *one_kernel(const char *text)
{
    struct ttgrid_program *program = test_program();
    test_kernel(program, "reader.c", TTGRID_READER, CORES(0, 0, 0, 0), text);
    return program;
}

Test(program, every_kind_of_argument_reaches_its_core)
{
    struct ttgrid_device *device = test_device(NULL, "2x1");
    struct ttgrid_spec *spec = test_spec(DIMS(2, 8), TTGRID_UINT32);
    ttgrid_spec_set_layout(spec, TTGRID_ROW_MAJOR);
    ttgrid_spec_set_memory(spec, TTGRID_HEIGHT_SHARDED);
    ttgrid_spec_set_shard(spec, CORES(0, 0, 1, 0), 1, 8, TTGRID_SHARD_ROW_MAJOR);
    struct ttgrid_tensor *out = test_tensor(device, spec, (const float[16]){0});

    test_write_file("extra.h", "enum { FROM_HEADER = 6 };\n");
    test_write_file("args.c", "#include <extra.h>\n" KERNEL("uint32_t *out = l1_pointer(get_write_ptr(3));\n"
                                                            "out[0] = get_compile_time_arg_val(1);\n"
                                                            "out[1] = get_common_arg_val(0);\n"
                                                            "out[2] = get_arg_val(0);\n"
                                                            "out[3] = get_arg_val(1);\n"
                                                            "out[4] = DEFINED;\n"
                                                            "out[5] = FROM_HEADER;\n"
                                                            "out[6] = *(uint32_t *)l1_pointer(get_semaphore(2));\n"
                                                            "out[7] = get_noc_index();"));
    cr_assert_eq(chdir(test_path("")), 0);
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel =
        ttgrid_program_add_kernel(program, "args.c", TTGRID_DATA_MOVEMENT, CORES(0, 0, 1, 0));
    ttgrid_kernel_add_include_path(kernel, ".");
    cr_assert_eq(chdir("/"), 0);
    ttgrid_set_int(ttgrid_kernel_config(kernel), "noc", 1);
    ttgrid_kernel_add_compile_args(kernel, ARGS(0));
    ttgrid_kernel_add_compile_args(kernel, ARGS(1));
    ttgrid_kernel_add_common_args(kernel, ARGS(2));
    ttgrid_kernel_add_runtime_args(kernel, (struct ttgrid_range){0, 0, 1, 0}, ARGS(3));
    ttgrid_kernel_add_runtime_args(kernel, (struct ttgrid_range){0, 0, 0, 0}, ARGS(4));
    ttgrid_kernel_add_runtime_args(kernel, (struct ttgrid_range){1, 0, 1, 0}, ARGS(40));
    ttgrid_kernel_add_define(kernel, "DEFINED", "2 + 3");
    ttgrid_program_add_cb(program, CORES(0, 0, 1, 0), 32, out);
    ttgrid_program_add_cb_format(program, 3, TTGRID_UINT32, 32);
    ttgrid_program_add_semaphore(program, 2, CORES(0, 0, 1, 0), 7);

    struct ttgrid_result *result = test_run(device, program, OPTIONS("check", "false"));
    test_assert_clean(result);
    const float expected[] = {1, 2, 3, 4, 5, 6, 7, 1, 1, 2, 3, 40, 5, 6, 7, 1};
    cr_assert_arr_eq(test_read(out), expected, sizeof expected);
    cr_assert(ttgrid_result_get(result, 0, "cores") == 2 && ttgrid_result_get(result, 0, "noc.reads") == 0);
}

Test(program, a_finding_has_its_site_in_json_and_in_text)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_program *program = test_program();
    const char *path = test_write_file("starved.c", KERNEL("cb_wait_front(0, 1);"));
    ttgrid_program_add_kernel(program, path, TTGRID_WRITER, CORES(0, 0, 0, 0));
    ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), 2048, NULL);
    ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, 2048);
    struct ttgrid_result *result = test_run(device, program, NULL);
    ASSERT_FAILS(ttgrid_result_status(result), TTGRID_FAULT, "cb-starved");

    const char *file, *thread, *code;
    uint32_t line;
    cr_assert(ttgrid_finding_site_at(test_finding(result, "cb-starved"), 0, &file, &line, &thread));
    cr_assert(strcmp(file, path) == 0 && line == 4 && strcmp(thread, "RISCV_0") == 0);
    const char *text = ttgrid_result_render(result, TTGRID_AS_TEXT);
    cr_assert(strstr(text, "starved.c:4: error: ") && strstr(text, "4 | cb_wait_front(0, 1);"), "%s", text);

    json_t *json = json_loads(ttgrid_result_render(result, TTGRID_AS_JSON), 0, NULL);
    int ok, x, y, json_line;
    cr_assert_eq(json_unpack(json, "{sb s[{ss s[[ii]] s[{si}]}]}", "ok", &ok, "findings", "code", &code, "cores", &x,
                             &y, "sites", "line", &json_line),
                 0);
    cr_assert(!ok && strcmp(code, "cb-starved") == 0 && x == 0 && y == 0 && json_line == 4);
    json_decref(json);
}

Test(program, a_compile_error_carries_the_compilers_output)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_result *result = test_result();
    cr_assert_eq(ttgrid_program_compile(device, one_kernel(KERNEL("no_such_name;")), NULL, result), TTGRID_FAULT);
    cr_assert_not_null(strstr(ttgrid_result_render(result, TTGRID_AS_TEXT), "no_such_name"));
}

Test(program, a_dry_run_checks_but_does_not_build)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_program *program = one_kernel("not C at all");
    ASSERT_OK(ttgrid_program_run(device, program, OPTIONS("dry_run", "true"), NULL));
    ttgrid_program_add_semaphore(program, 0, CORES(0, 0, 1, 0), 0);
    ASSERT_FAILS(ttgrid_program_run(device, program, OPTIONS("dry_run", "true"), NULL), TTGRID_INVALID, "grid");
}

Test(program, fails_with_its_first_error_and_adds_no_step)
{
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel = test_kernel(program, "a.c", TTGRID_READER, CORES(0, 0, 0, 0), KERNEL(""));
    ttgrid_set_int(ttgrid_kernel_config(kernel), "noc", 1);
    ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, 2048);
    struct ttgrid_result *result = test_run(test_device(NULL, "1x1"), program, NULL);
    ASSERT_FAILS(ttgrid_result_status(result), TTGRID_INVALID, "a reader's config has no field \"noc\"");
    cr_assert_eq(ttgrid_result_step_count(result), 0);
}

static void cancel_once_running(void *device, uint32_t cores_done, uint32_t cores_total)
{
    if (cores_done < cores_total)
        ttgrid_device_cancel(device);
}

struct slow_daemon {
    struct ttgrid_device *device;
    pid_t pid;
    double wakes_at;
};

static void cancel_while_the_daemon_is_slow(void *context, uint32_t cores_done, uint32_t cores_total)
{
    struct slow_daemon *daemon = context;
    if (cores_done == cores_total)
        return;
    if (daemon->wakes_at == 0)
        daemon->wakes_at = test_now() + 0.3;
    kill(daemon->pid, test_now() < daemon->wakes_at ? SIGSTOP : SIGCONT);
    ttgrid_device_cancel(daemon->device);
}

Test(program, cancelled_many_times_over_keeps_its_device)
{
    const struct test_daemon *daemon = test_daemon_start(NULL, "1x1");
    struct slow_daemon slow = {.device = test_connect(daemon), .pid = daemon->process->pid};
    ttgrid_device_on_progress(slow.device, cancel_while_the_daemon_is_slow, &slow);
    struct ttgrid_program *endless = one_kernel(KERNEL("for (volatile int on = 1; on;) {}"));
    ASSERT_FAILS(ttgrid_program_run(slow.device, endless, OPTIONS(NULL), NULL), TTGRID_CANCELLED, "cancelled");
    ttgrid_device_on_progress(slow.device, NULL, NULL);
    test_assert_clean(test_run(slow.device, one_kernel(KERNEL("")), NULL));
}

Test(program, can_be_cancelled_and_the_device_goes_on)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    ttgrid_device_on_progress(device, cancel_once_running, device);
    struct ttgrid_program *endless = one_kernel(KERNEL("for (volatile int on = 1; on;) {}"));
    ASSERT_FAILS(ttgrid_program_run(device, endless, OPTIONS(NULL), NULL), TTGRID_CANCELLED, "cancelled");
    ttgrid_device_on_progress(device, NULL, NULL);
    test_assert_clean(test_run(device, one_kernel(KERNEL("")), NULL));

    ttgrid_device_cancel(device);
    ASSERT_FAILS(ttgrid_program_run(device, endless, OPTIONS(NULL), NULL), TTGRID_CANCELLED, "cancelled");
    test_assert_clean(test_run(device, one_kernel(KERNEL("")), NULL));
}
