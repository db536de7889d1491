/* The estimate of programs that run on a real daemon. */
#include <stdlib.h>
#include <string.h>

#include "bench/validate/cases.h"
#include "tests/timing/bench.h"

static double device_cycles(struct ttgrid_result *result)
{
    test_assert_clean(result);
    cr_assert_not_null(strstr(ttgrid_result_render(result, TTGRID_AS_TIMING), "critical path"));
    cr_assert_null(strstr(ttgrid_result_render(result, TTGRID_AS_TIMING), "may be too high"));
    return ttgrid_result_get(result, 0, "device_cycles");
}

static double time_op(struct ttgrid_device *device, const char *op, struct ttgrid_tensor *input,
                      const struct ttgrid_settings *options)
{
    struct ttgrid_call *call = ttgrid_call_new(op);
    struct ttgrid_result *result = test_result();
    struct ttgrid_tensor *output;
    for (size_t i = 0; i < ttgrid_op_required_inputs(ttgrid_op_find(op)); i++)
        ttgrid_call_set_input(call, ttgrid_op_input_at(ttgrid_op_find(op), i), input);
    ASSERT_OK(ttgrid_call_run(device, call, options, result, &output));
    ttgrid_tensor_free(output);
    ttgrid_call_free(call);
    return device_cycles(result);
}

Test(programs, the_estimate_does_not_depend_on_how_the_program_is_run)
{
    static const char *const ops[] = {"matmul", "layernorm", "softmax", "sum"};
    static const char *const variations[][2] = {{"time", "true"}, {"check", "true"}, {"shuffle", "1"},
                                                {"shuffle", "2"}, {"trace", "true"}, {"skip_math", "true"}};
    struct test_rng rng = {1};
    for (const struct ttg_arch *const *arch = ttg_archs; *arch; arch++) {
        struct ttgrid_device *device = test_device((*arch)->name, "3x3");
        struct ttgrid_tensor *input =
            test_tensor(device, test_spec(DIMS(192, 192), TTGRID_BFLOAT16), test_values(&rng, 192 * 192, -1, 1));
        for (size_t op = 0; op < sizeof ops / sizeof ops[0]; op++) {
            double first = time_op(device, ops[op], input, OPTIONS("time", "true"));
            cr_assert_gt(first, 1000);
            for (size_t i = 0; i < sizeof variations / sizeof variations[0]; i++)
                cr_assert_eq(
                    time_op(device, ops[op], input, OPTIONS("time", "true", variations[i][0], variations[i][1])), first,
                    "%s with %s", ops[op], variations[i][0]);
        }
    }
}

/* Two cores pass a signal to and fro, and clear their semaphores with plain stores. */
static const char rally[] =
    "#include \"ttgrid/dataflow.h\"\n"
    "void kernel_main(void) {\n"
    "    uint32_t flag = get_semaphore(0), other = get_arg_val(0), y = get_arg_val(1), serves = get_arg_val(2);\n"
    "    for (int i = 0; i < 20; i++) {\n"
    "        if (serves) noc_semaphore_inc(get_noc_addr(other, y, flag), 1);\n"
    "        noc_semaphore_wait(flag, 1);\n"
    "        *(volatile uint32_t *)(uintptr_t)flag = 0;\n"
    "        if (!serves) noc_semaphore_inc(get_noc_addr(other, y, flag), 1);\n"
    "    }\n"
    "    noc_async_atomic_barrier();\n"
    "}\n";

Test(programs, plain_stores_to_semaphores_are_timed_alike_with_and_without_checks)
{
    struct ttgrid_device *device = test_device("wormhole", "2x1");
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel = test_kernel(program, "rally.c", TTGRID_READER, CORES(0, 0, 1, 0), rally);
    for (uint32_t x = 0; x < 2; x++) {
        struct ttgrid_core other = ttgrid_device_noc_core(device, (struct ttgrid_core){1 - x, 0});
        ttgrid_kernel_add_runtime_args(kernel, (struct ttgrid_range){x, 0, x, 0}, ARGS(other.x, other.y, x));
    }
    ttgrid_program_add_semaphore(program, 0, CORES(0, 0, 1, 0), 0);
    double plain = device_cycles(test_run(device, program, OPTIONS("time", "true", "check", "false")));
    cr_assert_eq(device_cycles(test_run(device, program, OPTIONS("time", "true", "check", "true"))), plain);
    cr_assert_gt(plain, 20 * (10 * 9 + 2 * ttg_wormhole_timing.interface), "each round circles the row");
}

static const char sweep[] = "#include \"ttgrid/dataflow.h\"\n"
                            "void kernel_main(void) {\n"
                            "    for (int i = 0; i < 16; i++)\n"
                            "        noc_async_write(get_read_ptr(0), get_noc_addr(19, 19, get_read_ptr(0)), 16384);\n"
                            "    noc_async_write_barrier();\n"
                            "}\n";

Test(programs, a_sweep_of_the_validation_takes_as_long_as_its_kernel)
{
    struct ttgrid_device *device = test_device("wormhole", "2x2");
    struct ttgrid_program *program = test_program();
    test_kernel(program, "sweep.c", TTGRID_DATA_MOVEMENT, CORES(0, 0, 0, 0), sweep);
    ttgrid_program_add_cb(program, CORES(0, 0, 1, 1), 16384, NULL);
    ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, 2048);
    const struct row row = {.arch = ttg_arch_find("wormhole"),
                            .params = "op=write;noc=0;issuers=0,0;targets=1,1;count=16;bytes=16384"};
    /* The kernel also has a few blocks before its loop and after it. */
    ASSERT_NEAR(device_cycles(test_run(device, program, OPTIONS("time", "true", "check", "false"))),
                estimate_noc_case(&row) + ttg_wormhole_timing.kernel_start, 4 * ttg_wormhole_timing.block);
}

static struct test_process *validate(double cycles, const char *op)
{
    const char *row =
        test_format("noc\twormhole_b0\tone\top=%s;issuers=0,0;targets=1,1;count=100;bytes=8192\t%g\tok\n", op, cycles);
    return RUN(test_build_path("bench/validate/validate"),
               test_write_file("rows.tsv", test_format("kind\tarch\tcase\tparams\tcycles\tquality\n%s%s", row, row)));
}

Test(programs, the_validation_fails_on_a_miss_and_on_a_bad_table)
{
    const double at_link_rate = 100 * 8192 / 32.0;
    cr_assert_eq(validate(1.03 * at_link_rate, "write")->status, 0);
    cr_assert_not_null(strstr(validate(1.3 * at_link_rate, "write")->out, "misses its target"));
    cr_assert_eq(validate(1.3 * at_link_rate, "write")->status, 1);
    cr_assert_eq(validate(1.03 * at_link_rate, "teleport")->status, 1);
    cr_assert_eq(validate(-1, "write")->status, 2);
}

struct outcome {
    double mib, cycles;
};

static struct outcome outcome_of(const char *out, const char *title)
{
    char *figures = strstr(out, title);
    cr_assert_not_null(figures, "%s", out);
    double mib = strtod(figures + strlen(title), &figures);
    return (struct outcome){mib, strtod(figures, NULL)};
}

Test(programs, the_example_shows_that_roles_read_an_eighth_and_run_faster)
{
    test_daemon_start("wormhole", "8x8");
    struct test_process *run = RUN(test_source_path("examples/matmul_roles/run.py"), test_build_path("ttgrid-submit"));
    cr_assert_eq(run->status, 0, "%s%s", run->out, run->err);
    struct outcome generic = outcome_of(run->out, "every core reads"), roles = outcome_of(run->out, "four roles");
    ASSERT_NEAR(roles.mib, 2.0 * 64 * 64 * 576 / (1 << 20), 0.05);
    ASSERT_NEAR(generic.mib, 8 * roles.mib, 0.05);
    cr_assert_gt(generic.cycles, 2 * roles.cycles);
}
