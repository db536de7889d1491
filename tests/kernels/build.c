/* What the builder compiles, what it keeps, and what it says. Most kernels are C, which compiles fastest. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/kernels/helpers.h"

static const char prints_value[] = "#include \"value.h\"\nvoid kernel_main(void) { DPRINTF(\"%d\\n\", VALUE); }\n";

static void count_compilations(void) { use_compiler(test_format("echo >> '%s'", test_write_file("count", ""))); }
static size_t compilations(void) { return strlen(test_read_file(test_path("count"), NULL)); }

static const char *compiler_output(struct ttgrid_device *device, const struct ttgrid_program *program,
                                   enum ttgrid_status status, const char *message)
{
    struct ttgrid_result *result = test_result();
    ASSERT_FAILS(ttgrid_program_compile(device, program, OPTIONS(NULL), result), status, message);
    return ttgrid_result_render(result, TTGRID_AS_JSON);
}

Test(build, compiles_again_only_when_an_input_changes)
{
    count_compilations();
    struct ttgrid_device *device = test_device(NULL, "1x1");
    cr_assert_eq(mkdir(test_path("a $b #c"), 0700), 0);
    test_write_file("a $b #c/value.h", "#define VALUE 1\n");
    struct lone_kernel lone = lone_file(test_write_file("kernel.c", prints_value));
    ASSERT_OK(ttgrid_kernel_add_include_path(lone.kernel, test_path("a $b #c")));
    cr_assert_str_eq(prints_of(device, lone.program), "1\n");

    test_write_file("kernel.c", prints_value);
    ASSERT_OK(ttgrid_kernel_add_common_args(lone.kernel, ARGS(7)));
    cr_assert_str_eq(prints_of(device, lone.program), "1\n");
    cr_assert_eq(compilations(), 1, "neither a file's date nor a runtime argument is an input");

    test_write_file("a $b #c/value.h", "#define VALUE 2\n");
    cr_assert_str_eq(prints_of(device, lone.program), "2\n");
    test_write_file("value.h", "#ifndef VALUE\n#define VALUE 3\n#endif\n");
    cr_assert_str_eq(prints_of(device, lone.program), "3\n", "a new header hides the old one");
    ASSERT_OK(ttgrid_kernel_add_define(lone.kernel, "VALUE", "4"));
    cr_assert_str_eq(prints_of(device, lone.program), "4\n");
    cr_assert_eq(compilations(), 4);

    use_compiler(test_format("echo >> '%s' # a new release", test_path("count")));
    cr_assert_str_eq(prints_of(device, lone.program), "4\n");
    cr_assert_eq(compilations(), 5);
}

static const char *sources_of(struct ttgrid_device *device, const struct ttgrid_program *program,
                              enum ttgrid_status status)
{
    struct ttgrid_result *result = test_result();
    cr_assert_eq(ttgrid_program_compile(device, program, OPTIONS(NULL), result), status, "%s", ttgrid_error());
    const char *names = "", *path;
    for (size_t i = 0; (path = ttgrid_result_source_at(result, i)) != NULL; i++)
        names = test_format("%s%s ", names, path[0] == '/' ? basename(path) : "(relative)");
    return names;
}

Test(build, lists_the_users_files_and_no_others)
{
    cr_assert_eq(RUN("mkdir", "-p", "own/tree/ttnn", "listed", "far")->status, 0);
    setenv("TT_METAL_HOME", test_path("own/tree"), 1);
    test_write_file("own/tree/ttnn/theirs.hpp", "\n");
    test_write_file("own/beside.h", "#include <cmath>\n");
    test_write_file("listed/listed.h", "#include \"../above.h\"\n");
    test_write_file("above.h", "\n");
    const char *text = test_format("#include \"beside.h\"\n#include \"theirs.hpp\"\n#include <listed.h>\n"
                                   "#include \"%s\"\n#include \"dataflow_api.h\"\nvoid kernel_main() { BODY; }",
                                   test_write_file("far/far.h", "\n"));
    struct lone_kernel lone = lone_file(test_write_file("own/k.cpp", text));
    ASSERT_OK(ttgrid_kernel_add_include_path(lone.kernel, test_path("listed")));
    struct ttgrid_device *device = test_device(NULL, "1x1");
    const char *wanted = "k.cpp beside.h listed.h above.h far.h ";
    cr_expect_str_eq(sources_of(device, lone.program, TTGRID_FAULT), wanted, "though it does not compile");
    ASSERT_OK(ttgrid_kernel_add_define(lone.kernel, "BODY", ""));
    cr_expect_str_eq(sources_of(device, lone.program, TTGRID_OK), wanted);
    cr_expect_str_eq(sources_of(device, lone.program, TTGRID_OK), wanted, "from the cache");
}

Test(build, does_not_keep_a_module_whose_header_changed_during_the_build)
{
    const char *header = test_write_file("value.h", "#define VALUE 1\n");
    use_compiler(test_format("gcc \"$@\"; echo '#define VALUE 2' > '%s'; exit", header));
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_program *program = lone_file(test_write_file("kernel.c", prints_value)).program;
    cr_assert_str_eq(prints_of(device, program), "1\n");
    cr_assert_str_eq(prints_of(device, program), "2\n");
}

Test(build, daemons_share_a_cache_and_replace_what_is_damaged)
{
    count_compilations();
    test_write_file("value.h", "#define VALUE 5\n");
    test_write_file("kernel.c", prints_value);
    test_write_file("job.json",
                    "{\"version\": 1, \"steps\": [{\"program\": {\"kernels\": [{\"kernel_source\": "
                    "\"kernel.c\", \"core_ranges\": [[0, 0, 0, 0]], \"config\": {\"type\": \"reader\"}}]}}]}");
    const char *const run[] = {test_build_path("ttgrid-submit"), "run", "job.json", "--device-grid", "1x1", NULL};
    struct test_process *at_once[] = {test_spawn(run), test_spawn(run), test_spawn(run)};
    for (size_t i = 0; i < 3; i++)
        cr_assert_eq(test_wait(at_once[i], 60)->status, 0, "%s", at_once[i]->err);
    size_t before = compilations();
    cr_assert_eq(test_wait(test_spawn(run), 60)->status, 0);
    cr_assert_eq(compilations(), before);

    for (const char *const *kind = (const char *const[]){"so", "manifest", NULL}; *kind; kind++) {
        cr_assert_eq(RUN("sh", "-c", "truncate -s 40 cache/*.$0", *kind)->status, 0);
        cr_assert_eq(test_wait(test_spawn(run), 60)->status, 0);
        cr_assert_eq(compilations(), ++before);
    }
}

Test(build, removes_only_its_own_old_files)
{
    use_compiler("");
    cr_assert_eq(mkdir(test_path("cache"), 0700), 0);
    const char *old = test_write_file("cache/0123456789abcdef0123456789abcdef.manifest", "");
    const char *recent = test_write_file("cache/ff23456789abcdef0123456789abcdef.manifest", "");
    const char *foreign = test_write_file("cache/0123456789abcdef0123456789abcdef.jpg", "");
    cr_assert_eq(RUN("touch", "-d", "30 days ago", old, foreign)->status, 0);
    prints_of(test_device(NULL, "1x1"), lone_text("kernel.c", "void kernel_main(void) {}").program);
    cr_assert(access(old, F_OK) < 0 && access(recent, F_OK) == 0 && access(foreign, F_OK) == 0);
}

Test(build, passes_odd_names_and_values_as_they_are)
{
    struct lone_kernel lone =
        lone_file(test_write_file("-it's $(true); \xc3\xa9.c", "void kernel_main(void) { DPRINTF(TEXT, TWICE(4)); }"));
    ASSERT_OK(ttgrid_kernel_add_define(lone.kernel, "TEXT", "\"`id` $HOME '%d'\"\n\"\\n\""));
    ASSERT_OK(ttgrid_kernel_add_define(lone.kernel, "TWICE(x)", "2 * x"));
    cr_assert_str_eq(prints_of(test_device(NULL, "1x1"), lone.program), "`id` $HOME '8'\n");
}

Test(build, reports_errors_whole_and_in_the_users_file)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    const char *path = test_write_file("bad.c", "void kernel_main(void)\n{\n    first = 1;\n    second(2);\n}\n");
    const char *output = compiler_output(device, lone_file(path).program, TTGRID_FAULT, "bad.c does not compile");
    ASSERT_CONTAINS(output, test_format("%s:3:5: error: 'first'", path));
    ASSERT_CONTAINS(output, test_format("%s:4:5: error: implicit declaration of function 'second'", path));

    compiler_output(device, lone_text("k.c", "int helper;").program, TTGRID_FAULT, "does not define kernel_main");
    compiler_output(device, lone_text("k.c", "void helper(void); void kernel_main(void) { helper(); }").program,
                    TTGRID_FAULT, "uses helper, which is declared but never defined");
    compiler_output(device, lone_text("k.cpp", "int helper;").program, TTGRID_FAULT, "does not define kernel_main");
    compiler_output(device, lone_text("k.py", "pass").program, TTGRID_INVALID, ".cpp");
    compiler_output(device, lone_file("builtin:matmul/absent").program, TTGRID_INVALID,
                    "no kernel builtin:matmul/absent");

    struct lone_kernel lone = lone_text("k.c", "void kernel_main(void) {}");
    ASSERT_OK(ttgrid_kernel_add_define(lone.kernel, "A B", "1"));
    compiler_output(device, lone.program, TTGRID_INVALID, "\"A B\" of k.c is not a macro's name");
    lone = lone_text("k.cpp", "void kernel_main() {}");
    ASSERT_OK(ttgrid_kernel_add_named_arg(lone.kernel, "cb::in", 0));
    compiler_output(device, lone.program, TTGRID_INVALID, "the binding \"cb::in\"");
    lone = lone_text("k.cpp", "void kernel_main() {}");
    ASSERT_OK(ttgrid_kernel_add_named_arg(lone.kernel, "sem::ready", 16));
    compiler_output(device, lone.program, TTGRID_INVALID, "must be below 16");
    lone = lone_text("k.cpp", "void kernel_main() {}");
    ASSERT_OK(ttgrid_kernel_add_named_arg(lone.kernel, "tensor::inputs[1]", 0));
    compiler_output(device, lone.program, TTGRID_INVALID, "places must count up from 0");
}

Test(build, takes_helpers_from_tt_metal_home_but_no_platform_header)
{
    cr_assert_eq(RUN("mkdir", "-p", "home/ttnn/cpp/ttnn", "home/api/debug", "home/tt_metal/hw")->status, 0);
    test_write_file("home/ttnn/cpp/ttnn/helper.hpp", "constexpr int helped = 6;\n");
    test_write_file("home/api/debug/dprint.h", "#error not ours\n");
    test_write_file("home/tt_metal/hw/registers.h", "\n");
    setenv("TT_METAL_HOME", test_path("home"), 1);
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct lone_kernel lone = lone_text("k.cpp", "#include \"ttnn/helper.hpp\"\n#include \"api/debug/dprint.h\"\n"
                                                 "void kernel_main() { DPRINT << helped << ENDL(); }");
    cr_assert_str_eq(prints_of(device, lone.program), "6\n");
    lone = lone_text("k.cpp", "#include \"tt_metal/hw/registers.h\"\nvoid kernel_main() {}");
    compiler_output(device, lone.program, TTGRID_FAULT, "registers.h, a platform header that ttgrid does not provide");
}

Test(build, checks_a_kernel_outside_any_program_with_bfloat16_tiles)
{
    test_write_file("k.cpp", "static_assert(get_dataformat(7) == DataFormat::Float16_b);\n"
                             "void kernel_main() { TensorAccessor(TensorAccessorArgs<0>(), 0); }");
    struct test_process *compile =
        SUBMIT("compile", "k.cpp", "--as", "reader", "--compile-time-args", "2", "--device-grid", "1x1");
    cr_assert_eq(compile->status, 0, "%s", compile->err);

    struct lone_kernel lone = lone_file(test_path("k.cpp"));
    ASSERT_OK(ttgrid_kernel_add_compile_args(lone.kernel, ARGS(2)));
    struct ttgrid_result *run = test_run(test_device(NULL, "1x1"), lone.program, NULL);
    ASSERT_CONTAINS(ttgrid_result_render(run, TTGRID_AS_TEXT), "these accessor arguments have no page size");
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++)
        count++;
    return count;
}

Test(build, shows_once_what_several_passes_say)
{
    test_write_file("k.c", "#warning everywhere\n"
                           "#if COMPILE_FOR_TRISC == 2 && defined(TRISC_PACK) && !defined(TRISC_MATH)\n"
                           "#error only_pack\n"
                           "#endif\n"
                           "void kernel_main(void) { int x = unknown; }\n");
    const struct test_process *compile = SUBMIT("compile", "k.c", "--as", "compute", "--device-grid", "1x1");
    cr_assert_eq(compile->status, 1, "%s", compile->err);
    const char *const places[] = {"k.c:1:2: warning", "k.c:3:2: error", "k.c:5:34: error"};
    for (size_t i = 0; i < 3; i++)
        cr_expect_eq(occurrences(compile->err, places[i]), 1, "%s in:\n%s", places[i], compile->err);
}

Test(build, gives_each_pass_its_own_variables_functions_and_constructors)
{
    struct ttgrid_program *program = test_program();
    const char *source =
        test_write_file("k.cpp", "int made;\n"
                                 "struct Maker { Maker() { made += 10 + COMPILE_FOR_TRISC; } } maker;\n"
                                 "[[gnu::noinline]] inline int next() {\n"
                                 "    static int count = 100 * COMPILE_FOR_TRISC;\n"
                                 "    return ++count + COMPILE_FOR_TRISC;\n"
                                 "}\n"
                                 "void kernel_main() { ttk_printf(\"%d %d\\n\", made, next()); }\n");
    ttgrid_program_add_kernel(program, source, TTGRID_COMPUTE, &(struct ttgrid_range){0}, 1);
    const char *prints = prints_of(test_device(NULL, "1x1"), program);
    ASSERT_CONTAINS(prints, "10 1\n");
    ASSERT_CONTAINS(prints, "11 102\n");
    ASSERT_CONTAINS(prints, "12 203\n");
}
