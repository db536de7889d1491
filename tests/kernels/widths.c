/* long, size_t and uintptr_t have 32 bits in a C++ kernel, as on the chip. The values are those of the ILP32 data
 * model. */
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/kernels/helpers.h"

static void assert_prints_with_either_compiler(const char *text, const char *prints)
{
    const char *const compilers[] = {CLANGXX, "g++"};
    for (size_t i = 0; i < 2; i++) {
        use_cxx_compiler(compilers[i], "");
        cr_assert_str_eq(prints_of(test_device(NULL, "1x1"), lone_text("k.cpp", text).program), prints);
    }
}

static const char arithmetic[] =
    "#include <algorithm>\n"
    "#include <array>\n"
    "#include <climits>\n"
    "#define TOP (~0UL)\n"
    "template <typename T, std::size_t N> size_t count(const std::array<T, N> &) { return N; }\n"
    "void kernel_main() {\n"
    "    volatile uint32_t three = 3;\n"
    "    size_t two = three - 1;\n"
    "    unsigned long int hash = three * 2654435761ul;\n"
    "    long unsigned words[2] = {1, 2};\n"
    "    DPRINT << (two - three) / 2 << ' ' << (hash >> 16) << ' ' << TOP << ' ' << sizeof words << ' '\n"
    "           << (0x5'0000'0007ULL & ~(sizeof(long) - 1)) << ' ' << __builtin_clzl(three) << ' '\n"
    "           << uint32_t(-1L < three) << ' ' << uint32_t(SIZE_MAX == ULONG_MAX && LONG_MAX == 0x7FFFFFFF) << ' '\n"
    "           << std::min(uint32_t(three), 32UL) << ' ' << count(std::array<char, 5>{}) << ENDL();\n"
    "    long long wide = 1LL << 40;\n"
    "    static_assert(sizeof(long unsigned long) == 8 && sizeof(long double) > 4 && sizeof(1e+5L) > 4);\n"
    "    DPRINT << wide << ' ' << 0x100000000UL << \" long size_t \" << R\"x(\")\" long)x\" << ENDL();\n"
    "}\n";

Test(widths, wrap_at_32_bits_with_either_compiler)
{
    assert_prints_with_either_compiler(arithmetic, "2147483647 55974 4294967295 8 4 30 0 1 3 5\n"
                                                   "1099511627776 4294967296 long size_t \")\" long\n");
}

static const char addresses[] =
    "static uint8_t global[40];\n"
    "static uint8_t *aligned(uint8_t *bytes) { return (uint8_t *)((uintptr_t(bytes) + 15) & ~uintptr_t{15}); }\n"
    "static uint32_t holds(uint8_t *bytes) { return aligned(bytes + 1) > bytes && aligned(bytes + 1) <= bytes + 16; }\n"
    "void kernel_main() {\n"
    "    uint8_t local[40];\n"
    "    volatile uint32_t back = -16;\n"
    "    const uintptr_t address = get_arg_addr(0), before = address + back;\n"
    "    DPRINT << holds(local) << holds(global) << ' ' << uint32_t(before < address) << ' ' << (before - address) / "
    "2\n"
    "           << ' ' << intptr_t(back) << ' ' << sizeof(std::uintptr_t) << ' ' << UINTPTR_MAX << ENDL();\n"
    "}\n";

Test(widths, of_uintptr_t_hold_any_address)
{
    assert_prints_with_either_compiler(addresses, "11 1 2147483640 -16 4 4294967295\n");
}

/* An edit to a header leaves the module's place as it was, so the old one must give way. */
Test(widths, of_a_globals_address_hold_after_an_edit)
{
    const char *kernel = test_write_file(
        "k.cpp", "#include \"value.h\"\n"
                 "uint32_t global = VALUE;\n"
                 "void kernel_main() { DPRINT << global << ' ' << uint32_t((uint64_t)&global >> 32) << ENDL(); }\n");
    struct ttgrid_device *device = test_device(NULL, "1x1");
    for (uint32_t round = 0; round < 4; round++) {
        test_write_file("value.h", test_format("#define VALUE %u\n", round % 2));
        cr_assert_str_eq(prints_of(device, lone_file(kernel).program), test_format("%u 0\n", round % 2));
    }
}

Test(widths, hold_in_headers_by_any_path_and_follow_an_edit)
{
    cr_assert_eq(mkdir(test_path("odd \\ folder"), 0700), 0);
    test_write_file("odd \\ folder/near.h", "#include \"../shared.h\"\n"
                                            "#if __has_include(\"sibling.h\")\n"
                                            "constexpr int found = 1;\n"
                                            "#endif\n");
    test_write_file("odd \\ folder/sibling.h", "");
    test_write_file("shared.h", "\xEF\xBB\xBF#pragma once\r\nconstexpr auto top = ~size_t{0};\r\n");
    const char *kernel = test_write_file("k.cpp", "#include <shared.h>\n"
                                                  "#include \"odd \\ folder/near.h\"\n"
                                                  "void kernel_main() { DPRINT << top << ' ' << found << ENDL(); }\n");
    struct ttgrid_device *device = test_device(NULL, "1x1");
    cr_assert_str_eq(prints_of(device, lone_file(kernel).program), "4294967295 1\n");
    test_write_file("shared.h", "#pragma once\nconstexpr auto top = ~size_t{1};\n");
    cr_assert_str_eq(prints_of(device, lone_file(kernel).program), "4294967294 1\n");
}

static struct test_process *submit_compile(const char *text)
{
    test_write_file("k.cpp", text);
    test_daemon_start(NULL, "1x1");
    const char *const command[] = {test_build_path("ttgrid-submit"), "compile", "k.cpp", "--as", "reader", NULL};
    return test_wait(test_spawn(command), 120);
}

Test(widths, stay_the_hosts_with_a_warning_where_32_bits_cannot_work)
{
    const char *const texts[] = {
        "#include <array>\nvoid kernel_main() { auto n = std::array<int, 2>{}.size(); size_t &same = n; }\n",
        "#include <string_view>\nvoid kernel_main() { size_t at = 0; ASSERT(at != std::string_view::npos); }\n"};
    for (size_t i = 0; i < 2; i++) {
        const struct test_process *compiled = submit_compile(texts[i]);
        cr_assert_eq(compiled->status, 0, "%s", compiled->err);
        ASSERT_CONTAINS(compiled->out, "k.cpp: warning: long, size_t and uintptr_t have 64 bits in this kernel");
    }
}

Test(widths, leave_the_users_words_in_an_error)
{
    ASSERT_CONTAINS(submit_compile("\nvoid kernel_main() { size_t n = sizeof(long) + lost; }\n")->err,
                    "2 | void kernel_main() { size_t n = sizeof(long) + lost; }");
}

Test(widths, leave_a_finding_at_its_line)
{
    test_write_file("stop.h", "\n\ninline void stop(size_t n) { ASSERT(n == 0); }\n");
    const char *kernel = test_write_file("k.cpp", "#include \"stop.h\"\nvoid kernel_main() { stop(1); }\n");
    ASSERT_FAILS(ttgrid_program_run(test_device(NULL, "1x1"), lone_file(kernel).program, OPTIONS(NULL), NULL),
                 TTGRID_FAULT, "stop.h:3");
}
