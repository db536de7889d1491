/* What a kernel writes to stdout or stderr is shown as its print. */
#include <string.h>

#include "tests/support/support.h"

Test(streams, of_c_and_cxx_are_shown_under_their_thread)
{
    struct ttgrid_program *program = test_program();
    test_kernel(
        program, "reader.c", TTGRID_READER, CORES(1, 0, 1, 0),
        "#include <stdio.h>\n#include \"ttgrid/dataflow.h\"\n"
        "void kernel_main(void) { printf(\"a%d\", 1); putchar('b'); puts(\"c\"); fprintf(stderr, \"unended\"); }");
    test_kernel(program, "writer.cpp", TTGRID_WRITER, CORES(0, 0, 0, 0),
                "#include <iostream>\n#include \"api/dataflow/dataflow_api.h\"\n"
                "void kernel_main() { std::cout << \"out \" << 2 << std::endl; std::cerr << \"err\\n\"; }");
    struct ttgrid_result *result = test_run(test_device(NULL, "2x1"), program, NULL);
    test_assert_clean(result);
    const char *prints = ttgrid_result_render(result, TTGRID_AS_PRINTS);
    const char *lines[] = {"(1,0) RISCV_1: a1bc\n", "(1,0) RISCV_1: unended\n", "(0,0) RISCV_0: out 2\n",
                           "(0,0) RISCV_0: err\n"};
    for (size_t i = 0; i < sizeof lines / sizeof lines[0]; i++)
        cr_expect_not_null(strstr(prints, lines[i]), "no \"%s\" in:\n%s", lines[i], prints);
}

Test(streams, that_are_flooded_let_the_kernel_be_stopped_and_the_next_one_print)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    for (uint32_t endless = 2; endless-- > 0;) {
        struct ttgrid_program *program = test_program();
        ttgrid_kernel_add_common_args(
            test_kernel(program, "k.c", TTGRID_READER, CORES(0, 0, 0, 0),
                        "#include <stdio.h>\n#include \"ttgrid/dataflow.h\"\n"
                        "void kernel_main(void) { do printf(\"%9000d\\n\", 7); while (get_common_arg_val(0)); }"),
            &endless, 1);
        struct ttgrid_result *result = test_run(device, program, OPTIONS("timeout", endless ? "0.2" : "60"));
        if (endless)
            test_finding(result, "timeout");
        else
            cr_assert_not_null(strstr(ttgrid_result_render(result, TTGRID_AS_PRINTS), " 7\n"));
    }
}
