/* A test for each function of core/compute/habits.h: the habit is excused, and the fault beside it is not. */
#include <string.h>

#include "tests/compute/rig.h"

enum verdict { SILENT, WARNING, ERROR };

static void check(uint32_t scenario, uint32_t out_tiles, const char *code, enum verdict want)
{
    struct ttgrid_result *result =
        rig_run((struct rig){"habits.c", scenario, .a_tiles = 2, .b_tiles = 1, .out_tiles = out_tiles, .out_pages = 1})
            .result;
    enum verdict got = SILENT;
    const struct ttgrid_finding *finding;
    for (size_t i = 0; (finding = ttgrid_result_finding_at(result, i)); i++)
        if (strcmp(ttgrid_finding_code(finding), code) == 0 && got != ERROR &&
            ttgrid_finding_level(finding) != TTGRID_NOTE)
            got = ttgrid_finding_level(finding) == TTGRID_ERROR ? ERROR : WARNING;
    cr_expect(got == want && (want == ERROR || ttgrid_result_status(result) == TTGRID_OK), "%s, verdict %d:\n%s", code,
              got, ttgrid_result_render(result, TTGRID_AS_TEXT));
}

Test(habits, drops_what_lies_past_the_end)
{
    check(SCENARIO(read_on_past_the_end), 0, "buffer-overrun", WARNING);
    check(SCENARIO(read_from_past_the_end), 0, "buffer-overrun", ERROR);
}

Test(habits, packs_half_a_row_too_much)
{
    check(SCENARIO(pack_a_row_into_half_a_row), 0, "buffer-overrun", WARNING);
    check(SCENARIO(pack_two_rows_into_half_a_row), 0, "buffer-overrun", ERROR);
}

Test(habits, waits_only_for_its_rows)
{
    check(SCENARIO(wait_for_some_rows), 0, "cb-outside-window", SILENT);
    check(SCENARIO(wait_for_some_tiles), 0, "cb-outside-window", ERROR);
}

Test(habits, inits_an_absent_buffer)
{
    check(SCENARIO(init_absent_buffer), 0, "cb-bad-config", SILENT);
    check(SCENARIO(read_absent_buffer), 0, "cb-bad-config", ERROR);
}

Test(habits, mixes_formats_of_32_bits)
{
    check(SCENARIO(pack_floats_as_integers), 0, "format-mismatch", WARNING);
    check(SCENARIO(pack_floats_as_bfloat16), 0, "format-mismatch", ERROR);
}

Test(habits, finishes_a_reduction_on_the_sfpu)
{
    check(SCENARIO(exp_of_a_reduction), 0, "init-mismatch", SILENT);
    check(SCENARIO(exp_of_a_copy), 0, "init-mismatch", ERROR);
}

Test(habits, skips_the_first_acquire)
{
    check(SCENARIO(first_sections_unacquired), 0, "dst-handshake", WARNING);
    check(SCENARIO(third_section_unacquired), 0, "dst-handshake", ERROR);
}

Test(habits, accumulates_onto_given_values)
{
    check(SCENARIO(accumulate_onto_an_input), 0, "l1-acc-misuse", SILENT);
    check(SCENARIO(accumulate_onto_nothing), 0, "l1-acc-misuse", ERROR);
}

Test(habits, leaves_a_sum_to_the_writer)
{
    check(SCENARIO(sum_for_the_writer), 2, "l1-acc-misuse", SILENT);
    check(SCENARIO(sum_for_nobody), 0, "l1-acc-misuse", WARNING);
}

Test(habits, masks_with_a_large_number)
{
    check(SCENARIO(mask_with_minus_10000), 1, "uninit-read", SILENT);
    check(SCENARIO(mask_with_minus_100), 1, "uninit-read", ERROR);
    check(SCENARIO(stamp_minus_10000), 0, "l1-acc-misuse", SILENT);
    check(SCENARIO(stamp_minus_100), 0, "l1-acc-misuse", ERROR);
    check(SCENARIO(stamp_and_drop), 0, "l1-acc-misuse", SILENT);
}

Test(habits, keeps_a_scalar_in_a_small_page)
{
    check(SCENARIO(scalar_in_a_small_page), 0, "cb-bad-config", SILENT);
    check(SCENARIO(row_in_a_small_page), 0, "cb-bad-config", ERROR);
}

Test(habits, keeps_floats_as_uint16)
{
    check(SCENARIO(multiply_by_own_uint16), 0, "format-mismatch", SILENT);
    check(SCENARIO(multiply_by_given_uint16), 0, "format-mismatch", ERROR);
}
