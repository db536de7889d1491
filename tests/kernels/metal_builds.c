/* tt-metal's builds, made here by calling the stand-in compiler as its host does, in a small tree of our own. */
#include <elf.h>
#include <stdlib.h>

#include "client/metal/builds/builds.h"
#include "client/metal/run/environment.h"
#include "tests/kernels/helpers.h"

#define TREE "site/ttnn/"
#define KERNELS TREE "ttnn/kernels/"

static const char descriptors[] = "constexpr auto MATH_FIDELITY = static_cast<MathFidelity>(3);\n"
                                  "constexpr bool APPROX = true;\n"
                                  "constexpr uint8_t unpack_src_format[4] = {\n 5,1,0,5\n};\n"
                                  "constexpr uint8_t unpack_dst_format[4] = {5,1,0,5};\n"
                                  "constexpr uint8_t pack_src_format[4] = {5,1,0,5};\n"
                                  "constexpr uint8_t unpack_tile_r_dim[4] = {32,32,32,8};\n"
                                  "constexpr uint8_t unpack_tile_c_dim[4] = {32,32,32,32};\n"
                                  "constexpr uint8_t unpack_tile_face_r_dim[4] = {16,16,16,8};\n"
                                  "constexpr uint8_t unpack_tile_num_faces[4] = {4,4,4,2};\n"
                                  "constexpr uint16_t unpack_tile_size[4] = {2048,2048,4096,512};\n"
                                  "constexpr bool DST_ACCUM_MODE = true;\n"
                                  "#define DST_SYNC_MODE DstSync::SyncFull\n";

static void put(const char *name, const char *text)
{
    cr_assert_eq(RUN("install", "-D", "-m644", "/dev/null", name)->status, 0);
    test_write_file(name, text);
}

static void shell(const char *command)
{
    const struct test_process *done = RUN("sh", "-ec", command);
    cr_assert_eq(done->status, 0, "%s", done->err);
}

/* Builds k.cpp in cache/k/HASH, and returns the token. `generated` is what precedes the kernel in the generated file.
 */
static const char *build(const char *hash, const char *defines, const char *generated)
{
    const char *folder = test_format("cache/k/%s", hash), *root = test_path("overlay");
    const char *text = test_format("%svoid kernel_main();\n#include \"%s/ttnn/kernels/k.cpp\"\n", generated, root);
    put(test_format("%s/chlkc_descriptors.h", folder), descriptors);
    put(test_format("%s/%s", folder, strstr(defines, "TRISC") ? "chlkc_math.cpp" : "kernel_includes.hpp"), text);
    shell(test_format(
        "folder=%s cc=%s root=%s; mkdir $folder/risc; cd $folder/risc; "
        "$cc -I. -I.. -I$root/ -I$root/tt_metal/hw/inc %s -DFULL_KERNEL_NAME=$folder -c -o k.o k.cc -MF k.d; "
        "$cc k.o -T script -o k.elf",
        folder, test_build_path("client/metal/builds/ttgrid-stand-in"), root, defines));
    const char *elf = test_read_file(test_path(test_format("%s/risc/k.elf", folder)), NULL);
    return elf + ((const Elf32_Phdr *)(elf + ((const Elf32_Ehdr *)elf)->e_phoff))->p_offset;
}

static const char reader[] = "-DCOMPILE_FOR_NCRISC -DKERNEL_BUILD -DNOC_INDEX=1",
                  compute[] = "-DCOMPILE_FOR_TRISC=0 -DKERNEL_BUILD";

static void free_builds(void *builds) { ttg_metal_builds_free(builds); }

/* As a new process would. */
static enum ttgrid_status find(const char *token, const struct ttg_metal_kernel **kernel)
{
    struct ttg_metal_builds *builds = test_defer(free_builds, ttg_metal_builds_new(test_path("site/ttnn")));
    return ttg_metal_builds_find(builds, token, strlen(token) + 1, kernel);
}

static const struct ttg_metal_kernel *kernel_of(const char *token)
{
    const struct ttg_metal_kernel *kernel;
    ASSERT_OK(find(token, &kernel));
    return kernel;
}

static struct ttgrid_program *program_of(const char *token)
{
    struct ttgrid_program *program = test_program();
    const struct ttg_metal_kernel *kernel = kernel_of(token);
    ttgrid_kernel_add_common_args(ttg_metal_kernel_add(kernel, program, CORES(0, 0, 0, 0)), ARGS(7, 0x40000, 9));
    for (uint32_t cb = 0; cb < 4; cb++) {
        ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), 4096, NULL);
        ttgrid_program_add_cb_format(program, cb, kernel->cb_formats[cb], cb == 3 ? 512 : 4096);
        ttgrid_program_set_cb_tile(program, kernel->cb_tiles[cb].height, kernel->cb_tiles[cb].width);
    }
    setenv("TT_METAL_HOME", test_path("site/ttnn"), 1);
    return program;
}

Test(metal_builds, give_a_kernel_its_arguments_bindings_and_buffers)
{
    put("cache/k/1/map.h", "#pragma once\n#define KERNEL_COMPILE_TIME_ARG_MAP {\"n\",4},{\"m\",6}\n");
    put("cache/k/1/kernel_bindings_generated.h",
        "#if 0\nconstexpr ScratchpadBindingToken pad{1u, 256u};\n#endif\nint bound = 9;\n");
    put(KERNELS "k.cpp",
        "void kernel_main() {\n"
        "    DPRINT(\"{} {} {} {} {}\\n\", get_compile_time_arg_val(1), get_named_compile_time_arg_val(\"m\"), "
        "TWICE(4), NOC_INDEX, bound);\n"
        "    DPRINT(\"{} {} {} {}\\n\", get_tile_size(3), unpack_tile_r_dim[3], int(get_dataformat(1)), noc_mode);\n"
        "}\n");
    const char *token =
        build("1",
              test_format(
                  "%s '-DTWICE(x)=x == 4 ? 8 : 0' -DKERNEL_COMPILE_TIME_ARGS=2,4294967295 -DNOC_MODE=1 -include map.h",
                  reader),
              "#include \"kernel_bindings_generated.h\"\n");
    const struct ttg_metal_kernel *kernel = kernel_of(token);
    cr_assert(kernel->scratchpad_count == 1 && kernel->scratchpads->common_arg == 1 &&
              kernel->scratchpads->bytes == 256);
    cr_assert_str_eq(prints_of(test_device(NULL, "1x1"), program_of(token)), "4294967295 6 8 1 9\n512 8 9 1\n");
}

Test(metal_builds, give_a_compute_kernel_its_settings_and_findings_at_the_trees_line)
{
    put("cache/k/1/defines_generated.h", "#pragma once\n#define CB(i) \\\n i + 2\n");
    put(KERNELS "k.cpp", "#include \"api/compute/tile_move_copy.h\"\nvoid kernel_main() {\n"
                         "    static_assert(int(MATH_FIDELITY) == 3 && APPROX && DST_ACCUM_MODE);\n"
                         "    static_assert(DST_SYNC_MODE == DstSync::SyncFull && unpack_dst_format[2] == 0);\n"
                         "    static_assert(CB(1) == 3);\n"
                         "    MATH(ASSERT(get_common_arg_val<uint32_t>(0) != 7));\n}\n");
    struct ttgrid_program *program =
        program_of(build("1", compute, "#define TRISC_MATH\n#include \"defines_generated.h\"\n"));
    const struct ttgrid_finding *finding =
        test_finding(test_run(test_device(NULL, "1x1"), program, NULL), "kernel-assert");
    const char *file;
    uint32_t line;
    cr_assert(ttgrid_finding_site_at(finding, 0, &file, &line, NULL) && line == 6);
    cr_assert_str_eq(file, test_path(KERNELS "k.cpp"));
}

Test(metal_builds, that_differ_only_in_their_folder_share_a_module_until_a_header_is_edited)
{
    put(KERNELS "k.cpp", "#include \"n.h\"\nvoid kernel_main() { DPRINT << n + m << ENDL(); }\n");
    put(KERNELS "n.h", "int n = 1;\n");
    const char *tokens[2];
    for (size_t i = 0; i < 2; i++) {
        put(test_format("cache/k/%zu/named_args_generated.h", i), "int m = 10;\n");
        tokens[i] = build(test_format("%zu", i), reader, "#include \"named_args_generated.h\"\n");
    }
    use_cxx_compiler(CLANGXX, test_format("echo >>%s", test_path("calls")));
    struct ttgrid_device *device = test_device(NULL, "1x1");
    cr_assert_str_eq(prints_of(device, program_of(tokens[0])), "11\n");
    cr_assert_str_eq(prints_of(device, program_of(tokens[1])), "11\n");
    cr_assert_str_eq(test_read_file(test_path("calls"), NULL), "\n");
    put(KERNELS "n.h", "int n = 2;\n");
    cr_assert_str_eq(prints_of(device, program_of(tokens[1])), "12\n");
}

Test(metal_builds, are_stock_only_while_every_included_file_is_the_wheels)
{
    const char *const files[][2] = {
        {KERNELS "k.cpp", "#include \"../near.h\"\n#include <cstdint>\n"},
        {TREE "ttnn/near.h", "#if 0\n  #  include <api/far.h>\n#endif\n"},
        {TREE "tt_metal/hw/inc/api/far.h", "#include \"ttnn/near.h\"\n"},
    };
    for (size_t i = 0; i < 3; i++)
        put(files[i][0], files[i][1]);
    shell("cd site; mkdir ttnn-1.dist-info; for file in $(find ttnn -type f); do "
          "echo $file,sha256=$(sha256sum $file | cut -c-64 | tr a-f A-F | basenc -d --base16 | basenc --base64url | "
          "tr -d =),1; done >ttnn-1.dist-info/RECORD");
    const char *token = build("1", reader, "");
    unsetenv(TTG_RUN_RECORD);
    cr_assert_not(kernel_of(token)->stock, "a checkout");
    setenv(TTG_RUN_RECORD, test_path("site/ttnn-1.dist-info/RECORD"), 1);
    for (size_t i = 0; i < 3; i++) {
        put(files[i][0], test_format("%s\n", files[i][1]));
        cr_assert_not(kernel_of(token)->stock, "with an edit to %s", files[i][0]);
        put(files[i][0], files[i][1]);
        cr_assert(kernel_of(token)->stock);
    }
    put("cache/k/2/named_args_generated.h", "#include \"ttnn/bound.h\"\n");
    put(TREE "ttnn/bound.h", "");
    cr_assert_not(kernel_of(build("2", reader, "#include \"named_args_generated.h\"\n"))->stock,
                  "through a generated header");
    put(TREE "api/far.h", "");
    cr_assert_not(kernel_of(token)->stock, "with a new file that hides one of the wheel's");
}

Test(metal_builds, that_ttgrid_cannot_run_are_refused_by_name)
{
    const struct ttg_metal_kernel *kernel;
    ASSERT_FAILS(find(build("1", "-DFW_BUILD", ""), &kernel), TTGRID_INVALID, "not built by ttgrid's stand-in");
    ASSERT_FAILS(find(build("2", "-DCOMPILE_FOR_ERISC -DKERNEL_BUILD", ""), &kernel), TTGRID_INVALID,
                 "the kernel k: it is for an Ethernet");
    const char *token = build("3", reader, "");
    put("cache/k/3/chlkc_descriptors.h", "constexpr uint8_t unpack_src_format[1] = {Float16_b};");
    ASSERT_FAILS(find(token, &kernel), TTGRID_INVALID, "does not give unpack_src_format");

    struct ttgrid_device *device = test_device(NULL, "1x1");
    put(TREE "tt_metal/tt-llk/sfpu/ckernel_sfpu_new.h", "");
    put("cache/k/4/named_args_generated.h", "int m;\n");
    token = build("4", compute, "#include \"named_args_generated.h\"\n");
    const char *const cases[][2] = {
        {"void kernel_main() { TTI_NEW(); }\n",
         "k.cpp uses raw Tensix instructions, which ttgrid takes only from a tt-metal tree of 0.77"},
        {"#include \"sfpu/ckernel_sfpu_new.h\"\n", "sfpu/ckernel_sfpu_new.h, a platform header"},
        {"void kernel_main() { llk_new(); }\n", "(llk_*), which ttgrid takes only"},
        {"#include \"mistyped.h\"\n", "the kernel k.cpp does not compile"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put(KERNELS "k.cpp", cases[i][0]);
        ASSERT_FAILS(ttgrid_program_run(device, program_of(token), NULL, NULL), TTGRID_FAULT, cases[i][1]);
    }
}
