/* As many runtime arguments as ttnn allows. */
#include "tests/support/support.h"

enum { MOST = 4094 };

/* The first argument says how many are the kernel's own. Every other holds its number, plus the salt. */
static const char checks[] = "void kernel_main(void) {\n"
                             "    const uint32_t own = get_arg_val(0), salt = get_compile_time_arg_val(0);\n"
                             "    const volatile uint32_t *words = l1_pointer(get_arg_addr(0));\n"
                             "    for (uint32_t i = 1; i < own; i++)\n"
                             "        ASSERT(get_arg_val(i) == i + salt && words[i] == i + salt);\n"
                             "    for (uint32_t i = own; i < 4094; i++)\n"
                             "        ASSERT(get_common_arg_val(i - own) == i + salt);\n"
                             "}\n";

static void add_kernel(struct ttgrid_program *program, enum ttgrid_kernel_type type, const char *body, uint32_t own)
{
    const char *header = type == TTGRID_COMPUTE ? "compute" : "dataflow";
    struct ttgrid_kernel *kernel =
        test_kernel(program, "k.c", type, CORES(0, 0, 0, 0), test_format("#include \"ttgrid/%s.h\"\n%s", header, body));
    const uint32_t salt = 10000 * (type + 1U);
    uint32_t *args = test_alloc(MOST * sizeof *args);
    for (uint32_t i = 0; i < MOST; i++)
        args[i] = i == 0 ? own : i + salt;
    ttgrid_kernel_add_compile_args(kernel, &salt, 1);
    ttgrid_kernel_add_runtime_args(kernel, (struct ttgrid_range){0}, args, own);
    ASSERT_OK(ttgrid_kernel_add_common_args(kernel, args + own, MOST - own));
}

Test(arguments, all_three_kernels_of_a_core_can_have_the_most)
{
    for (size_t i = 0; i < 2; i++) {
        struct ttgrid_program *program = test_program();
        add_kernel(program, TTGRID_READER, checks, MOST);
        add_kernel(program, TTGRID_WRITER, checks, 1);
        add_kernel(program, TTGRID_COMPUTE, checks, 2001);
        test_assert_clean(test_run(test_device(i ? "blackhole" : "wormhole", "1x1"), program, NULL));
    }
}

Test(arguments, a_read_just_past_many_is_found)
{
    struct ttgrid_program *program = test_program();
    add_kernel(program, TTGRID_READER,
               "void kernel_main(void) { (void)*(volatile uint32_t *)l1_pointer(get_arg_addr(4094)); }", MOST);
    test_finding(test_run(test_device(NULL, "1x1"), program, NULL), "arg-mismatch");
}
