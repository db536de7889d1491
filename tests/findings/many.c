/* No number of lesser or suppressed findings hides an error, and a list that is cut says so. */
#include <string.h>

#include "proto/maxima.h"
#include "tests/support/support.h"

enum { LINES = TTG_MAX_FINDINGS + 50 };

/* Each of the many lines gets a warning, and the last line an error that does not end the program. They differ in
 * their comments, or they would count as one. */
static struct ttgrid_result *run_noisy_kernel(const char *suppress)
{
    const char *lines = "";
    for (size_t i = 0; i < LINES; i++)
        lines =
            test_format("%sttk_mail_send(TTK_RISCV_0, 0); // %c%c\n", lines, (int)('g' + i % 16), (int)('g' + i / 16));
    struct ttgrid_program *program = test_program();
    test_kernel(program, "k.c", TTGRID_READER, CORES(0, 0, 7, 4),
                test_format("#include \"ttgrid/dataflow.h\"\nvoid kernel_main(void) {\n%s"
                            "noc_async_read(get_local_noc_addr(MEM_ZEROS_BASE), 0x80000, 16);\n}",
                            lines));
    return test_run(test_device(NULL, "8x5"), program, OPTIONS("suppress", suppress));
}

static void assert_error_leads(struct ttgrid_result *result)
{
    cr_assert_eq(ttgrid_result_status(result), TTGRID_FAULT);
    const struct ttgrid_finding *first = ttgrid_result_finding_at(result, 0);
    cr_assert_str_eq(ttgrid_finding_code(first), "noc-pending-at-exit");
    cr_assert(ttgrid_finding_core_at(first, 39, NULL), "every core has it");
}

Test(many_findings, that_are_suppressed_hide_no_error)
{
    struct ttgrid_result *result = run_noisy_kernel("unsupported");
    assert_error_leads(result);
    cr_assert_null(ttgrid_result_finding_at(result, 1));
}

Test(many_findings, are_cut_after_the_errors_and_counted)
{
    struct ttgrid_result *result = run_noisy_kernel(NULL);
    assert_error_leads(result);
    cr_assert_null(ttgrid_result_finding_at(result, TTG_MAX_FINDINGS));
    cr_assert_eq(ttgrid_result_get(result, 0, "findings_left_out.warning"), 51);
    cr_assert_not_null(strstr(ttgrid_result_render(result, TTGRID_AS_TEXT), " 51 "));
}
