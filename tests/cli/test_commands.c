/* Usage, help, status and explain. */
#include "proto/shared/finding.h"
#include "tests/cli/fixtures.h"

#define BAD_USAGE(name, message, ...)                                                                                  \
    Test(bad_usage, name)                                                                                              \
    {                                                                                                                  \
        test_daemon_start(NULL, "1x1");                                                                                \
        write_matrix("a.npy", 32, 32, 1);                                                                              \
        cr_assert_str_empty(assert_exits(SUBMIT(__VA_ARGS__), 2, message)->out);                                       \
        assert_contains(json_string_value(json_at(result_of(SUBMIT(__VA_ARGS__, "--json")), "error")), message);       \
        cr_assert_not(file_exists("c.npy"));                                                                           \
    }
#define MATMUL "matmul", "a.npy", "a.npy", "-o", "c.npy"

BAD_USAGE(no_command, "no command was given", "--notes")
BAD_USAGE(a_misspelt_command, "did you mean \"matmul\"?", "matmull")
BAD_USAGE(a_job_for_a_command, "did you mean \"run job.json\"?", "job.json")
BAD_USAGE(a_missing_file, "usage: ttgrid-submit matmul A.npy B.npy", "matmul", "a.npy", "-o", "c.npy")
BAD_USAGE(an_extra_file, "unexpected argument \"x.npy\"", MATMUL, "x.npy")
BAD_USAGE(no_output, "needs -o FILE.npy", "matmul", "a.npy", "a.npy")
BAD_USAGE(a_misspelt_option, "did you mean \"--in0-block-w\"?", MATMUL, "--in0-blok-w", "1")
BAD_USAGE(an_unknown_letter, "unknown option -z", MATMUL, "-z")
BAD_USAGE(a_missing_value, "--timeout needs a value", MATMUL, "--timeout")
BAD_USAGE(a_value_for_a_flag, "--verify: expected true or false", MATMUL, "--verify=perhaps")
BAD_USAGE(a_bad_common_value, "--math: ", MATMUL, "--math", "sloppy")
BAD_USAGE(a_negative_timeout, "--timeout: ", MATMUL, "--timeout", "-1")
BAD_USAGE(a_bad_field, "--in0-block-w: ", MATMUL, "--in0-block-w", "two")
BAD_USAGE(a_bad_grid, "--grid: ", MATMUL, "--grid", "0x8")
BAD_USAGE(a_bad_dtype, "--b-dtype: ", MATMUL, "--b-dtype", "float13")
BAD_USAGE(an_option_of_an_absent_input, "--bias-dtype needs --bias", MATMUL, "--bias-dtype", "float32")
BAD_USAGE(half_a_shard, "needs --shard-cores and --shard-shape", MATMUL, "--shard-shape", "32,32")
BAD_USAGE(a_missing_input, "cannot read b.npy", "matmul", "a.npy", "b.npy", "-o", "c.npy")
BAD_USAGE(a_missing_job, "cannot read job.json", "run", "job.json")
BAD_USAGE(a_trace_into_nowhere, "--trace: cannot write no/t.json", MATMUL, "--trace", "no/t.json")
BAD_USAGE(another_arch_than_the_daemons, "blackhole", MATMUL, "--arch", "blackhole")
BAD_USAGE(an_unknown_code_to_suppress, "cb-starvd", MATMUL, "--suppress", "cb-starvd")
BAD_USAGE(an_unknown_code_to_explain, "did you mean \"cb-starved\"?", "explain", "cb-starvd")
BAD_USAGE(compile_without_a_type, "needs --as", "compile", "k.c")

Test(bad_usage, a_name_that_is_not_utf8_still_gives_json)
{
    result_of(assert_exits(SUBMIT("run", "\xe9", "--json"), 2, "\xe9"));
}

Test(help, shows_every_operation_role_and_field)
{
    const char *overview = assert_succeeds(SUBMIT("--help"))->out;
    const struct ttgrid_op *op;
    for (size_t i = 0; (op = ttgrid_op_at(i)); i++) {
        assert_contains(overview, ttgrid_op_name(op));
        const char *help = assert_succeeds(SUBMIT(ttgrid_op_name(op), "--help"))->out;
        for (size_t j = ttgrid_op_required_inputs(op); ttgrid_op_input_at(op, j); j++)
            assert_contains(help, test_format("--%s FILE.npy", ttgrid_op_input_at(op, j)));
        for (size_t j = 0; ttgrid_op_field_at(op, j); j++) {
            char *name = test_format(".%s ", ttgrid_field_name(ttgrid_op_field_at(op, j)));
            for (char *at = name; (at = strchr(at, '_'));)
                *at = '-';
            name[strlen(name) - 1] = '\0';
            cr_assert_not_null(strcasestr(help, strrchr(name, '.') + 1), "%s lacks %s", ttgrid_op_name(op), name);
        }
    }
}

Test(help, of_the_other_commands_and_the_version)
{
    assert_contains(assert_succeeds(SUBMIT("help", "compile"))->out, "--compile-time-args");
    assert_contains(assert_succeeds(SUBMIT("run", "--nonsense", "-h"))->out, "Usage: ttgrid-submit run JOB.json");
    cr_assert_str_eq(assert_succeeds(SUBMIT("--version"))->out, "ttgrid-submit " TTG_VERSION "\n");
}

/* The manual is written by hand, so this keeps it whole. */
Test(help, agrees_with_the_manual_on_the_common_options)
{
    const char *manual = test_read_file(test_source_path("docs/command-line.md"), NULL);
    const char *page = test_read_file(test_build_path("man/ttgrid-submit.1"), NULL);
    char *options = assert_succeeds(SUBMIT("__complete", "run", "job.json"))->out,
         *plain = test_alloc(strlen(page) + 1);
    for (char *end = plain; *page; page++)
        if (*page != '\\')
            *end++ = *page;
    for (const char *option; (option = strsep(&options, "\n"));) {
        if (strncmp(option, "--no-", 5) != 0) {
            cr_expect_not_null(strstr(manual, option), "docs/command-line.md lacks %s", option);
            cr_expect_not_null(strstr(plain, option), "man/ttgrid-submit.1 lacks %s", option);
        }
    }
}

static const char *completions(const char *line)
{
    const char *script = test_format("source \"$0\"; COMP_WORDS=(\"$1\" %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                                     "_ttgrid_submit; echo \"${COMPREPLY[*]}\"",
                                     line);
    return RUN("bash", "-c", script, test_source_path("completion/ttgrid-submit.bash"),
               test_build_path("ttgrid-submit"))
        ->out;
}

Test(completion, offers_commands_options_and_values)
{
    cr_assert_str_eq(completions("mat"), "matmul\n");
    cr_assert_str_eq(completions("matmul a.npy --in0-b"), "--in0-block-w\n");
    cr_assert_str_eq(completions("matmul --math-fidelity L"), "LoFi\n");
    cr_assert_str_eq(completions("explain cb-st"), "cb-starved\n");
    cr_assert_str_eq(completions("run ''"), "\n", "files are left to the shell");
}

Test(status, describes_the_daemon_that_the_option_names)
{
    const struct test_daemon *named = test_daemon_start("blackhole", "2x1");
    test_daemon_start(NULL, "1x1");
    json_t *result = result_of(assert_succeeds(SUBMIT("--json", "status", "--socket", named->socket)));
    cr_assert_str_eq(json_string_value(json_at(result, "daemon/arch")), "blackhole");
    cr_assert_eq(json_integer_value(json_at(result, "daemon/pid")), named->process->pid);
    assert_contains(assert_succeeds(SUBMIT("status"))->out, "wormhole");
}

Test(status, of_a_named_socket_with_no_daemon_is_3)
{
    result_of(assert_exits(SUBMIT("status", "--json", "--socket", test_path("none")), 3, "none"));
}

Test(explain, lists_every_code_and_explains_one)
{
    cr_assert_eq(json_array_size(json_at(result_of(SUBMIT("explain", "--json")), "codes")), TTG_CODES);
    const char *text = assert_succeeds(SUBMIT("explain", "CB_STARVED"))->out;
    assert_contains(text, "cb-starved (error)");
    assert_contains(text, "Likely fix");
}
