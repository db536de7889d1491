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

Test(build, accepts_what_tenstorrents_compiler_adds_to_cxx17)
{
    struct ttgrid_program *program = test_program();
    test_kernel(program, "k.cpp", TTGRID_COMPUTE, CORES(0, 0, 0, 0),
                "struct Count { int value; };\n"
                "template <Count count, int unroll> void print() {\n"
                "#pragma GCC unroll unroll\n"
                "    for (int i = 0; i < count.value; i++) DPRINT << i;\n"
                "}\n"
                "namespace NAMESPACE { void MAIN { print<Count{3}, 2>(); } }\n");
    cr_assert_str_eq(prints_of(test_device(NULL, "1x1"), program), "012\n");
}

/* With no other compiler to turn to. */
Test(build, steers_gcc_12_past_its_crash_on_alias_templates)
{
    cr_assert_eq(RUN("sh", "-c", "mkdir bin && ln -s $(command -v as) $(command -v ld) bin")->status, 0);
    const char *compiler = RUN("sh", "-c", "printf %s $(command -v g++)")->out;
    setenv("TTGRID_CXX", compiler, 1);
    setenv("PATH", test_path("bin"), 1);
    struct lone_kernel lone =
        lone_text("k.cpp", "struct In { int cb; };\n"
                           "struct Wide { In in; constexpr Wide(In narrow) : in(narrow) {} };\n"
                           "template <int cb> constexpr In input{cb};\n"
                           "template <int... n> struct Sum { static constexpr int value = (n + ...); };\n"
                           "template <int times, In in,\n"
                           "          Wide wide = input<100>>\n"
                           "using Both = Sum<times * in.cb, wide.in.cb>;\n"
                           "template <int x> void print() {\n"
                           "#pragma GCC unroll x\n"
                           "    for (int i = 0; i < 1; i++) DPRINT << Both<10, input<x>, input<x + 1>>::value;\n"
                           "}\n"
                           "void kernel_main() { print<2>(); DPRINT(\" {} {}\", Both<1, In{1}>::value, __LINE__); }\n");
    cr_assert_str_eq(prints_of(test_device(NULL, "1x1"), lone.program), "23 101 12\n");
}

Test(build, turns_to_clang_if_the_compiler_crashes)
{
    if (RUN("sh", "-c", "command -v clang++")->status != 0)
        cr_skip_test("clang++ is not installed");
    use_compiler("echo 'internal compiler error'; exit 1");
    setenv("TTGRID_CXX", test_path("compiler"), 1);
    struct lone_kernel lone = lone_text("k.cpp", "const uint32_t word = (uint32_t)(uint32_t *)get_common_arg_addr(0);\n"
                                                 "void kernel_main() { DPRINT(\"{}\\n\", *(uint32_t *)word); }");
    ASSERT_OK(ttgrid_kernel_add_common_args(lone.kernel, ARGS(8)));
    cr_assert_str_eq(prints_of(test_device(NULL, "1x1"), lone.program), "8\n");

    setenv("PATH", test_path(""), 1);
    lone = lone_text("k.cpp", "void kernel_main() {}");
    compiler_output(test_device(NULL, "1x1"), lone.program, TTGRID_FAULT, "crashed on k.cpp: install clang++");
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

Test(build, warns_of_each_branch_for_a_trisc_that_an_earlier_one_hides)
{
    test_write_file("k.cpp", "#if defined(TRISC_UNPACK)\n"
                             "#  ifdef OTHER // not TRISC_MATH\n"
                             "#  elif defined(TRISC_MATH)\n"
                             "#  elif UCK_CHLKC_PACK\n"
                             "#  endif\n"
                             "#elif defined(TRISC_PACK)\n"
                             "#elif defined(MY_TRISC_PACK)\n"
                             "#endif\n"
                             "#ifdef TRISC_MATH\n"
                             "#endif\n"
                             "#if 0\n"
                             "#elif defined(TRISC_PACK)\n"
                             "#endif\n"
                             "void kernel_main() {}\n");
    const struct test_process *compile = SUBMIT("compile", "k.cpp", "--as", "compute", "--device-grid", "1x1");
    cr_assert_eq(compile->status, 0, "%s", compile->err);
    for (int line = 1; line <= 14; line++)
        cr_expect_eq(strstr(compile->out, test_format("k.cpp:%d:", line)) != NULL, line == 4 || line == 6,
                     "line %d in:\n%s", line, compile->out);
    ASSERT_CONTAINS(compile->out, "Give this branch an #if of its own");
}
