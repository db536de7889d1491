/* A job file as people save it gives the result of the clean file. */
#include "tests/cli/fixtures.h"

#include <sys/stat.h>

enum { VALUES = 32 * 32 };

static const char clean[] =
    "{\n"
    "  \"version\": 1,\n"
    "  \"tensors\": {\n"
    "    \"a\": {\"file\": \"a.npy\", \"shape\": [32, 32], \"dtype\": \"bfloat16\", \"layout\": \"TILE\"},\n"
    "    \"c\": {\"mem\": \"L1\", \"save\": \"c.npy\"}\n"
    "  },\n"
    "  \"steps\": [{\"op\": \"matmul\", \"inputs\": {\"a\": \"a\", \"b\": \"a\"}, \"output\": \"c\", \"grid\": [1, "
    "1],\n"
    "             \"compute\": {\"math_fidelity\": \"LoFi\", \"fp32_dest_acc_en\": true}}]\n"
    "}\n";

static char *replaced(const char *text, const char *old, const char *new)
{
    const char *at = strstr(text, old);
    cr_assert_not_null(at, "the job has no %s", old);
    const char *rest = at + strlen(old);
    return test_format("%.*s%s%s", (int)(at - text), text, new, strstr(rest, old) ? replaced(rest, old, new) : rest);
}

static void assert_like_clean(const char *name, const void *bytes, size_t size)
{
    test_daemon_start(NULL, "1x1");
    write_matrix("a.npy", 32, 32, 1);
    assert_succeeds(run_job(clean));
    const double *want = read_values("c.npy", VALUES);
    remove(test_path("c.npy"));
    write_bytes(name, bytes, size);
    assert_succeeds(SUBMIT("run", name));
    cr_assert_arr_eq(read_values("c.npy", VALUES), want, VALUES * sizeof *want);
}

static void assert_text_like_clean(const char *text) { assert_like_clean("form.json", text, strlen(text)); }

#define FORM(name, old, new)                                                                                           \
    Test(job_form, name) { assert_text_like_clean(replaced(clean, old, new)); }

FORM(crlf, "\n", "\r\n")
FORM(carriage_returns_after_comments, "\n", " // note\r")
FORM(line_comments, "\n", " // \"it's\" a note, with { and \xe9\n")
FORM(hash_comments, "\n", " # note\n")
FORM(block_comments, ": ", ": /* one\n * two */ ")
FORM(no_break_spaces, "  ", "\xc2\xa0\t")
FORM(trailing_comma_in_a_list, "[32, 32]", "[32, 32, /* end */ ]")
FORM(trailing_comma_in_an_object, "true}", "true,}")
FORM(no_version, "\"version\": 1,", "")
FORM(upper_case, "bfloat16", "BFLOAT16")
FORM(spaces_around_a_name, "TILE", " TILE ")
FORM(lower_case, "LoFi", "lofi")
FORM(mixed_case_operation, "matmul", "MatMul")
FORM(metal_format, "bfloat16", "Float16_b")
FORM(ttnn_dtype, "bfloat16", "ttnn.DataType.BFLOAT16")
FORM(ttnn_fidelity, "LoFi", "MathFidelity.LoFi")
FORM(cpp_fidelity, "LoFi", "MathFidelity::LoFi")
FORM(ttnn_layout, "TILE", "ttnn.TILE_LAYOUT")
FORM(ttnn_memory, "L1", "L1_MEMORY_CONFIG")
FORM(ttnn_coordinate, "[1, 1]", "{\"x\": 1, \"y\": 1}")
FORM(grid_as_text, "[1, 1]", "\"1x1\"")
FORM(hexadecimal_strings, "[32, 32]", "[\"0x20\", \"0X20\"]")
FORM(bare_hexadecimal, "[32, 32]", "[0x20, 32]")
FORM(decimal_strings, "[32, 32]", "[\"32\", \"032\"]")
FORM(whole_reals, "[32, 32]", "[32.0, 3.2e1]")
FORM(python_true, "true", "True")
FORM(flag_as_text, "true", "\"TRUE\"")
FORM(flag_as_number, "true", "1")
FORM(nulls, "\"grid\"", "\"params\": null, \"program_config\": None, \"grid\"")
FORM(python_nan, "\"layout\"", "\"pad\": NaN, \"layout\"")
FORM(windows_path, "\"a.npy\"", "\".\\\\a.npy\"")

Test(job_form, byte_order_mark) { assert_text_like_clean(test_format("\xef\xbb\xbf%s", clean)); }
Test(job_form, markdown_fence) { assert_text_like_clean(test_format("```json\n%s```\n", clean)); }
Test(job_form, absolute_path) { assert_text_like_clean(replaced(clean, "a.npy", test_path("a.npy"))); }

static void assert_utf16_like_clean(bool big_endian)
{
    uint8_t wide[2 * sizeof clean] = {big_endian ? 0xfe : 0xff, big_endian ? 0xff : 0xfe};
    for (size_t i = 0; clean[i]; i++)
        wide[2 + 2 * i + big_endian] = (uint8_t)clean[i];
    assert_like_clean("form.json", wide, sizeof wide);
}

Test(job_form, utf16_little_endian) { assert_utf16_like_clean(false); }
Test(job_form, utf16_big_endian) { assert_utf16_like_clean(true); }

Test(job_form, paths_with_spaces_quotes_and_accents_are_relative_to_the_job)
{
    cr_assert_eq(mkdir(test_path("Zo\u00eb's \"jobs\""), 0700), 0);
    write_matrix("Zo\u00eb's \"jobs\"/caf\u00e9 #1 $(x) \".npy", 32, 32, 1);
    const char *text = replaced(replaced(clean, "a.npy", ".//caf\u00e9 #1 $(x) \\\".npy"), "c.npy", "../c.npy");
    assert_like_clean("Zo\u00eb's \"jobs\"/my job.json", text, strlen(text));
}

Test(job_form, from_standard_input)
{
    test_daemon_start(NULL, "1x1");
    write_matrix("a.npy", 32, 32, 1);
    test_write_file("job.json", clean);
    assert_succeeds(RUN("sh", "-c", "cat job.json | \"$0\" run -", test_build_path("ttgrid-submit")));
    cr_assert(file_exists("c.npy"));
}
