/* Integer division gives RISC-V's results, wherever the compiler keeps the divisor. */
#include "tests/support/support.h"

static const char checks[] =
    "volatile uint32_t global; volatile uint64_t kept;\n"
    "void kernel_main(void) {\n"
    "    volatile uint32_t on_stack[40] = {0}, seven = 7, index = 33;\n"
    "    volatile int32_t least = INT32_MIN, minus_one = -1;\n"
    "    volatile uint64_t wide = 1ULL << 40, no_wide = 0;\n"
    "    volatile uint8_t byte = 200, no_byte = 0;\n"
    "    volatile uint16_t half = 60000, no_half = 0;\n"
    "    const uint32_t zero = get_common_arg_val(0), *in_l1 = (const uint32_t *)(uintptr_t)get_common_arg_addr(0);\n"
    "    kept = seven / zero; for (uint32_t i = 0; i < zero; i++) kept = 0; ASSERT(kept == UINT32_MAX);\n"
    "#define GIVES(division, result) kept = (uint64_t)(division); ASSERT(kept == (uint64_t)(result))\n"
    "    GIVES(seven % get_common_arg_val(0), 7);\n"
    "    GIVES(seven / global, UINT32_MAX);\n"
    "    GIVES(seven % on_stack[39], 7);\n"
    "    GIVES(seven / on_stack[index], UINT32_MAX);\n"
    "    GIVES(seven % in_l1[index - 33], 7);\n"
    "    GIVES(minus_one / (int32_t)global, -1);\n"
    "    GIVES(least % (int32_t)global, INT32_MIN);\n"
    "    GIVES(least / (int32_t)global, -1);\n"
    "    GIVES(least / minus_one, INT32_MIN);\n"
    "    GIVES(least % minus_one, 0);\n"
    "    GIVES(wide / no_wide, UINT64_MAX);\n"
    "    GIVES(wide % no_wide, 1ULL << 40);\n"
    "    GIVES((uint8_t)(byte / no_byte), UINT8_MAX);\n"
    "    GIVES(byte % no_byte, 200);\n"
    "    GIVES((uint16_t)(half / no_half), UINT16_MAX);\n"
    "    GIVES(half % no_half, 60000);\n"
    "}\n";

Test(division, by_zero_and_beyond_the_range_go_on_as_on_the_chip)
{
#ifndef __x86_64__
    cr_skip_test("only an x86-64 traps there");
#endif
    struct ttgrid_device *device = test_device(NULL, "1x1");
    for (uint32_t round = 0; round < 4; round++) {
        const bool cxx = round & 1;
        const char *opening =
            cxx ? "#include \"api/dataflow/dataflow_api.h\"\n#define get_common_arg_val get_common_arg_val<uint32_t>\n"
                : "#include \"ttgrid/dataflow.h\"\n\n";
        struct ttgrid_program *program = test_program();
        ttgrid_kernel_add_common_args(test_kernel(program, cxx ? "k.cpp" : "k.c", TTGRID_READER, CORES(0, 0, 0, 0),
                                                  test_format("%s%s", opening, checks)),
                                      ARGS(0));
        struct ttgrid_result *result = test_run(device, program, OPTIONS("check", round & 2 ? "true" : "false"));
        ASSERT_OK(ttgrid_result_status(result));
        uint32_t line;
        cr_assert(ttgrid_finding_site_at(test_finding(result, "division-by-zero"), 0, NULL, &line, NULL));
        cr_assert_eq(line, 11, "round %u", round);
    }
}
