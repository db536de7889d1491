/* With no --timeout, a program ends if it changes nothing, and goes on for as long as it does. */
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_LINE = 100 };

/* Each is the body of a loop over `turn`. Nothing ever sets `flag`, and `l1` is a CB of zeros. */
static const char *const polls[] = {
    "(void)*(volatile uint32_t *)l1_pointer(get_write_ptr(0));",
    "(void)get_common_arg_val(0); (void)get_semaphore(0); (void)cb_pages_available_at_front(0, 1);",
    "cb_reserve_back(0, 1); noc_semaphore_wait_min(flag, 0); noc_async_write_barrier();",
    "noc_async_read(get_local_noc_addr(flag), l1, 16); noc_async_read_barrier();",
    "noc_async_read(get_local_noc_addr(get_semaphore(turn % 2)), l1, 16); noc_async_read_barrier();",
    "noc_semaphore_set(l1, 0); noc_async_read(get_local_noc_addr(get_semaphore(1)), l1, 16); noc_async_read_barrier();",
    "noc_semaphore_set_remote(get_semaphore(1), get_local_noc_addr(l1)); noc_async_write_barrier();",
    "noc_semaphore_inc(get_local_noc_addr(flag), 0); noc_async_atomic_barrier();",
};

static const char *const works[] = {
    "cb_reserve_back(0, 1); cb_push_back(0, 1); cb_wait_front(0, 1); cb_pop_front(0, 1);",
    "noc_semaphore_set(flag, turn);",
    "noc_semaphore_inc(get_local_noc_addr(flag), 1); noc_async_atomic_barrier();",
    "noc_inline_dw_write(get_local_noc_addr(flag), turn % 2); noc_async_write_barrier();",
    "noc_async_read(get_noc_addr_from_bank_id(true, 0, 4096 + 32 * turn), l1, 32); noc_async_read_barrier();",
};

enum { POLLS = sizeof polls / sizeof polls[0], WORKS = sizeof works / sizeof works[0] };

/* Core n runs loop n for a number of seconds. */
static struct ttgrid_result *run_loops(struct ttgrid_device *device, const char *const *loops, uint32_t count,
                                       struct ttgrid_range cores, uint32_t seconds, const char *shuffle)
{
    const char *cases = "";
    for (uint32_t i = 0; i < count; i++)
        cases = test_format("%scase %u: %s break;\n", cases, i, loops[i]);
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel = test_kernel(
        program, "k.c", TTGRID_READER, &cores, 1,
        test_format("#include <time.h>\n#include \"ttgrid/dataflow.h\"\n"
                    "static double now(void) { struct timespec t; timespec_get(&t, TIME_UTC); return t.tv_sec + "
                    "t.tv_nsec / 1e9; }\n"
                    "void kernel_main(void) { const uint32_t flag = get_semaphore(0), l1 = get_write_ptr(0);\n"
                    "const double end = now() + get_common_arg_val(0);\n"
                    "for (uint32_t turn = 0; now() < end; turn++) switch (get_absolute_logical_x()) {\n#line %d\n%s} }",
                    FIRST_LINE, cases));
    ttgrid_kernel_add_common_args(kernel, &seconds, 1);
    ttgrid_program_add_cb(program, &cores, 1, 2048, NULL);
    ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, 2048);
    ttgrid_program_add_semaphore(program, 0, &cores, 1, 0);
    ttgrid_program_add_semaphore(program, 1, &cores, 1, 9);
    ttgrid_program_use_raw_memory(program);
    return test_run(device, program, OPTIONS("timeout", NULL, "check", "false", "shuffle", shuffle));
}

static struct ttgrid_device *impatient_device(void)
{
    setenv("TTGRID_STALL_TIMEOUT", "1", 1);
    return test_device(NULL, "8x1");
}

Test(progress, is_not_made_by_any_loop_that_polls)
{
    struct ttgrid_device *device = impatient_device();
    for (size_t shuffled = 0; shuffled < 2; shuffled++) {
        struct ttgrid_result *result =
            run_loops(device, polls, POLLS, (struct ttgrid_range){0, 0, POLLS - 1, 0}, 60, shuffled ? "1" : NULL);
        bool blamed[POLLS] = {false};
        const struct ttgrid_finding *finding;
        struct ttgrid_core core;
        for (size_t i = 0; (finding = ttgrid_result_finding_at(result, i)); i++)
            for (size_t n = 0; ttgrid_finding_core_at(finding, n, &core); n++)
                blamed[core.x] |= strcmp(ttgrid_finding_code(finding), "timeout") == 0;
        for (size_t i = 0; i < POLLS; i++)
            cr_expect(blamed[i], "%s", polls[i]);
    }
}

static void assert_goes_on(uint32_t work)
{
    ASSERT_OK(ttgrid_result_status(
        run_loops(impatient_device(), works, WORKS, (struct ttgrid_range){work, 0, work, 0}, 2, NULL)));
}

Test(progress, is_made_by_pushes_and_pops) { assert_goes_on(0); }
Test(progress, is_made_by_setting_a_semaphore) { assert_goes_on(1); }
Test(progress, is_made_by_increments) { assert_goes_on(2); }
Test(progress, is_made_by_writes_that_change_something) { assert_goes_on(3); }
Test(progress, is_made_by_reads_of_new_places) { assert_goes_on(4); }
