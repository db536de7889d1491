#include "tests/definedness/trial.h"

#include <string.h>

struct ttgrid_spec *named_spec(const char *name, uint32_t rows, uint32_t columns, enum ttgrid_dtype dtype)
{
    struct ttgrid_spec *spec = test_spec(DIMS(rows, columns), dtype);
    ASSERT_OK(ttgrid_spec_set_name(spec, name));
    return spec;
}

void fill_tensor(struct ttgrid_tensor *tensor)
{
    const size_t count = ttgrid_spec_volume(ttgrid_tensor_spec(tensor));
    ASSERT_OK(ttgrid_tensor_write(tensor, test_values(&(struct test_rng){7}, count, 1, 2), count));
}

static const char *kernel_path(const char *name)
{
    return test_source_path(test_format("tests/definedness/kernels/%s", name));
}

struct ttgrid_kernel *add_test_kernel(struct ttgrid_program *program, const char *name, enum ttgrid_kernel_type type,
                                      const struct ttgrid_range *cores, size_t range_count)
{
    return ttgrid_program_add_kernel(program, kernel_path(name), type, cores, range_count);
}

static void add_cb(struct ttgrid_program *program, uint32_t index, const struct ttgrid_tensor *like, bool on_it)
{
    const enum ttgrid_dtype dtype = ttgrid_spec_dtype(ttgrid_tensor_spec(like));
    ASSERT_OK(ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), ttgrid_tile_bytes(dtype), on_it ? like : NULL));
    ASSERT_OK(ttgrid_program_add_cb_format(program, index, dtype, ttgrid_tile_bytes(dtype)));
}

struct ttgrid_program *tile_program(const struct ttgrid_tensor *x, enum fill a, enum fill b, enum work work,
                                    const struct ttgrid_tensor *out)
{
    const struct ttgrid_range core = {0, 0, 0, 0};
    const bool in_place = ttgrid_spec_memory(ttgrid_tensor_spec(out)) == TTGRID_HEIGHT_SHARDED;
    struct ttgrid_program *program = test_program();
    for (uint32_t cb = CB_A; cb <= CB_SPARE; cb++)
        add_cb(program, cb, x, false);
    add_cb(program, CB_OUT, out, in_place);

    struct ttgrid_kernel *reader = add_test_kernel(program, "reader.c", TTGRID_READER, &core, 1);
    ASSERT_OK(ttgrid_kernel_add_accessor_args(reader, x));
    ASSERT_OK(ttgrid_kernel_add_runtime_args(reader, core, ARGS(ttgrid_tensor_address(x), a, b)));
    if (work != NO_COMPUTE)
        ASSERT_OK(ttgrid_kernel_add_runtime_args(add_test_kernel(program, "compute.c", TTGRID_COMPUTE, &core, 1), core,
                                                 ARGS(work)));
    if (!in_place) {
        struct ttgrid_kernel *writer = add_test_kernel(program, "writer.c", TTGRID_WRITER, &core, 1);
        ASSERT_OK(ttgrid_kernel_add_accessor_args(writer, out));
        ASSERT_OK(ttgrid_kernel_add_runtime_args(writer, core,
                                                 ARGS(ttgrid_tensor_address(out), work == NO_COMPUTE ? CB_A : CB_OUT)));
    }
    return program;
}

uint32_t tagged_line(const char *file, const char *tag)
{
    const char *text = test_read_file(file, NULL), *found = strstr(text, test_format("/* @%s */", tag));
    cr_assert_not_null(found, "%s has no line tagged %s", file, tag);
    uint32_t line = 1;
    for (; text < found; text++)
        line += *text == '\n';
    return line;
}

void assert_site(const struct ttgrid_finding *finding, size_t index, const char *tag)
{
    const char *file;
    uint32_t line;
    cr_assert(ttgrid_finding_site_at(finding, index, &file, &line, NULL), "no site %zu in: %s", index,
              ttgrid_finding_message(finding));
    cr_assert_eq(line, tagged_line(file, tag), "site %zu is not at @%s in: %s", index, tag,
                 ttgrid_finding_message(finding));
}

const struct ttgrid_finding *assert_first(struct ttgrid_result *result, const char *code, const char *tag,
                                          const char *text)
{
    const struct ttgrid_finding *finding = ttgrid_result_finding_at(result, 0);
    cr_assert_not_null(finding, "no finding, where %s at @%s should say \"%s\" (%s)", code, tag, text, ttgrid_error());
    const char *message = ttgrid_finding_message(finding);
    cr_assert_str_eq(ttgrid_finding_code(finding), code, "%s at @%s is not first: %s", code, tag, message);
    assert_site(finding, 0, tag);
    cr_assert_not_null(strstr(message, text), "\"%s\" is not in: %s", text, message);
    return finding;
}
